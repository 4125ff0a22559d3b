//! What each entry of a vector stands for.
//!
//! | entries | a user's | an item's |
//! |---|---|---|
//! | `USER_BIAS` | learned | 1 |
//! | `ITEM_BIAS` | 1 | learned |
//! | `FACTORS` | learned | learned |
//! | `POPULARITY`, `AUDIENCE` | learned | set |

use std::ops::Range;

pub const WIDTH: usize = 64;
pub const USER_BIAS: usize = 0;
pub const ITEM_BIAS: usize = 1;
pub const FACTORS: Range<usize> = 2..POPULARITY;
pub const POPULARITY: usize = AUDIENCE.start - 1;
pub const AUDIENCE: Range<usize> = 48..WIDTH;
