//! What a ranker makes of when things happened. With p an item's place in the history, from 0 for the newest:
//!
//! ```text
//! score_j = m_j^(1 − α/3) Σ_i [ (1 − w) (1 + p_i)^−α S_ij + w 2^(−p_i/2) D_ij ] + (1 − w) c x_j / max x
//! ```
//!
//! S is ridge's lists and D is `directed`'s. `recency` adds them up, `trend` gives m and x, and a `mix` is one choice of
//! all those. `repeats` adds a user's own items, and `timing` is all of it as a ranker keeps it.

pub mod directed;
pub mod mix;
pub mod recency;
pub mod repeats;
pub mod timing;
pub mod trend;
