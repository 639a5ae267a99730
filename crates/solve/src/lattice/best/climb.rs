//! The least fixed point of a web on which both players want the same.

use super::gauss_seidel::GaussSeidel;
use super::patience::{Patience, ROUNDING};
use super::web::Web;
use crate::Meter;
use crate::{Exceeded, cost};

/// The value of each node, where nothing is negative and going on for ever brings nothing more.
pub(super) fn climb(
    web: &Web,
    patience: &mut Patience,
    meter: &Meter,
) -> Result<Vec<f64>, Exceeded> {
    let (mut values, mut sweeper) = (vec![0.0; web.nodes.len()], GaussSeidel::default());
    for members in web.components().iter() {
        let work = web.work_of(members);
        if !web.is_loop(members) {
            meter.spend(work)?;
            let (at, sign) = (members[0] as usize, web.nodes[members[0] as usize].sign);
            let worths = web.open_pairs(at).map(|pair| sign * web.worth(pair, 1.0, &values));
            values[at] = sign * worths.reduce(f64::max).unwrap_or(0.0);
            continue;
        }
        meter.spend(2 * GaussSeidel::SETUP_SWEEPS * work + 5 * cost::ALLOCATION)?;
        let mut sorted = members.to_vec();
        sorted.sort_unstable();
        sweeper.lay(web, &sorted);
        let mut lanes = [sweeper.open((web, 1.0), &mut values, |at| web.nodes[at].sign > 0.0)];
        sweeper.settle(&mut lanes, rise, patience, meter)?;
        let [lane] = lanes;
        sweeper.close(lane).for_each(|(at, value, _)| values[at] = value);
    }
    Ok(values)
}

/// By what share of itself a value has risen, unless that is rounding.
fn rise(old: f64, new: f64) -> f64 {
    if new - old > 4.0 * ROUNDING * new { 1.0 - old / new } else { 0.0 }
}
