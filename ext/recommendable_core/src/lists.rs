//! Short scored lists, one for each record, and the selection of their best entries.

mod neighbor;
mod quality;
mod table;
mod top;

pub use neighbor::Neighbor;
pub(crate) use neighbor::{mix, sort_best_first, sum_by_index, sum_in_array};
pub(crate) use quality::ListQuality;
pub use table::Lists;
pub(crate) use top::Top;
