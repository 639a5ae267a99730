//! The least fixed point of a web on which both players want the same.

use super::patience::{Patience, ROUNDING, Watch};
use super::web::Web;
use crate::Exceeded;
use crate::meter::Meter;
use crate::options::Allowance;

/// The value of each node, where nothing is negative and going on for ever brings nothing more.
pub(super) fn climb(
    web: &Web,
    patience: &mut Patience,
    allowance: &mut Allowance,
) -> Result<Vec<f64>, Exceeded> {
    let mut values = vec![0.0; web.nodes.len()];
    for members in web.components().iter() {
        let (work, is_loop) = (web.work_of(members), web.is_loop(members));
        // A count of levels rises evenly until stalling is seen to be the slower way.
        let mut watch = Watch::new(work, 4096);
        loop {
            allowance.spend(work)?;
            let mut step = 0.0_f64;
            for at in members.iter().map(|&member| member as usize) {
                let sign = web.nodes[at].sign;
                let worths = web.open_pairs(at).map(|pair| sign * web.worth(pair, 1.0, &values));
                let best = sign * worths.reduce(f64::max).unwrap_or(0.0);
                if best > values[at] {
                    (step, values[at]) = (step.max(1.0 - values[at] / best), best);
                }
            }
            if !is_loop || step <= 4.0 * ROUNDING || !watch.allows_more(step, patience) {
                break;
            }
        }
    }
    Ok(values)
}
