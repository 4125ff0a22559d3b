//! Lets a list's later entries take turns near its top.
//!
//! Each entry's place is multiplied by a number from 1 to `REACH`, which its key and the seed decide. So the best
//! entry is always among the first ten, and the last places of a top ten go round the best twenty-five or so.

use crate::keys::Key;

const REACH: f64 = 10.0;

/// The positions of `keys` in their new order. If the list goes on beyond these keys, only the start that no later key
/// could change.
pub fn vary(keys: &[Key], seed: &[u8], is_complete: bool) -> Vec<usize> {
    let moved = |(position, key)| ((position + 1) as f64 * REACH.powf(draw(seed, key)), position);
    let mut places: Vec<_> = keys.iter().copied().enumerate().map(moved).collect();
    places.sort_by(|(place, _), (other, _)| place.total_cmp(other));

    let next_place = if is_complete { f64::INFINITY } else { (keys.len() + 1) as f64 };
    places.into_iter().take_while(|&(place, _)| place <= next_place).map(|(_, position)| position).collect()
}

/// From 0 to 1, and the same in every process.
fn draw(seed: &[u8], key: Key) -> f64 {
    let hashes = u64::from(crc32fast::hash(seed)) << 32 | u64::from(crc32fast::hash(key.to_string().as_bytes()));
    fastrand::Rng::with_seed(hashes).f64()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_start_of_a_list_varies_as_the_whole_does() {
        let keys: Vec<_> = (0..300).map(Key::Integer).collect();
        for seed in 0..50 {
            let start = vary(&keys[..100], &[seed], false);
            assert!(start.len() >= 10);
            assert_eq!(start, vary(&keys, &[seed], true)[..start.len()]);
        }
    }
}
