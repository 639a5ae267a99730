//! Rolls a formula's dice once.

use battle_solve::cost;
use battle_solve::sampling::Luck;

use crate::dice::Dice;
use crate::eval::{pool_size, range_length, whole_numbers};
use crate::{Binary, Fault, FaultKind, Node, Registers, Value};

impl Node {
    /// One value, with the chance that [`Node::spread`] gives it.
    pub fn draw(&self, registers: &impl Registers, luck: &mut Luck) -> Result<Value, Box<Fault>> {
        let mut draw = |node: &Self| node.draw(registers, luck);
        match self {
            Self::Fixed(memo) => match memo.table() {
                Some(table) => Ok(table.draw(luck)),
                None => draw(&memo.node),
            },
            Self::Reroll(parts) => match draw(&parts[0])? {
                value if draw(&parts[1].about(value))?.is_true() => draw(&parts[0]),
                value => Ok(value),
            },
            Self::Switch(index, variants) => draw(&variants[registers.register(*index) as usize]),
            Self::Unary(operator, inner, site) => {
                operator.apply(draw(inner)?).map_err(|kind| kind.at(*site))
            }
            Self::Chain(first, rest) => {
                rest.iter().try_fold(draw(first)?, |left, (operator, right, site)| {
                    operator.apply(left, draw(right)?).map_err(|kind| kind.at(*site))
                })
            }
            Self::Cases(cases, otherwise) => {
                for (test, value) in cases {
                    if draw(test)?.is_true() {
                        return draw(value);
                    }
                }
                draw(otherwise)
            }
            Self::Lookup(grid, labels, site) => {
                let cell = grid.cell([draw(&labels[0])?, draw(&labels[1])?]);
                draw(cell.map_err(|kind| kind.at(*site))?)
            }
            Self::Pick(options) => {
                options[luck.below(options.len() as u64) as usize].draw(registers, luck)
            }
            Self::Chance(share, site) => {
                let share = draw(share)?.number().map_err(|kind| kind.at(*site))?;
                Ok(Value::whole(comes_up(share.approximate(), luck).into()))
            }
            Self::Pool(operator, parts, site) => {
                let size = pool_size(draw(&parts[0])?).map_err(|kind| kind.at(*site))?;
                if !registers.spend(size * cost::EDGE) {
                    return Err(FaultKind::OutOfWork.at(*site));
                }
                (0..size).try_fold(Value::whole(0), |total, die| {
                    let operator = if die == 0 { Binary::Add } else { *operator };
                    operator.apply(total, draw(&parts[1])?).map_err(|kind| kind.at(*site))
                })
            }
            Self::Dice(parts, _, site) | Self::Range(parts, site) => {
                let pair = whole_numbers([draw(&parts[0])?, draw(&parts[1])?]);
                let total = pair.and_then(|[a, b]| match self {
                    Self::Dice(_, keep, _) => {
                        let dice = Dice::new(a, b, *keep)?;
                        registers.spend(a as u64 * cost::EDGE);
                        Ok(dice.roll(luck))
                    }
                    _ => Ok::<_, FaultKind>(a + luck.below(range_length(a, b)? as u64) as i64),
                });
                total.map(Value::whole).map_err(|kind| kind.at(*site))
            }
            Self::Constant(_) | Self::Register(_) | Self::TextRegister(_) => self.sure(registers),
            Self::Local(_) | Self::It | Self::Broken => self.sure(registers),
        }
    }

    fn sure(&self, registers: &impl Registers) -> Result<Value, Box<Fault>> {
        Ok(self.value(registers)?.unwrap_or(Value::whole(0)))
    }
}

/// Whether something with this chance happens. High draws succeed, as in a table and on a die.
#[inline]
fn comes_up(share: f64, luck: &mut Luck) -> bool {
    1.0 - luck.share() <= share
}
