//! The dense path's innermost loop for the commonest measures: sums of products of bytes, and a count of the overlap.
//!
//! Widening each byte before it is multiplied would cost more than the products do. So two neighboring cells are
//! multiplied as one 16-bit *twin*.

use bytemuck::cast;

use crate::support::grouped::Entry;

pub const LANES: usize = 64;
/// Bytes that fill up sooner than this have to be emptied too often to pay.
const LEAST_RUN: usize = 4;

type Row = [u8; LANES];
type Twins = [u16; LANES / 2];

/// Adds a `segment`'s products with the `panel` to the first of the `sums`, and its overlaps to any second.
#[inline(always)]
pub fn add(sums: &mut [[u16; LANES]], segment: &[Entry<u8>], panel: &[Row], largest_cell: u8) {
    let run = usize::from(u8::MAX / largest_cell.saturating_mul(largest_cell));
    if run >= LEAST_RUN {
        for run in segment.chunks(run) {
            add_small(sums, run, panel);
        }
    } else {
        for run in segment.chunks(u8::MAX.into()) {
            add_large(sums, run, panel);
        }
    }
}

/// For a run whose sums fit in bytes, so that neither half of a twin spills into the other.
#[inline(always)]
fn add_small(sums: &mut [[u16; LANES]], run: &[Entry<u8>], panel: &[Row]) {
    let mut products: Twins = [0; LANES / 2];
    let mut gaps = [0; LANES];
    for entry in run {
        let row = &panel[entry.index as usize];
        let twins: Twins = cast(*row);
        for twin in 0..LANES / 2 {
            products[twin] += twins[twin] * u16::from(entry.value);
        }
        count_gaps(&mut gaps, row);
    }

    let products: Row = cast(products);
    for lane in 0..LANES {
        sums[0][lane] += u16::from(products[lane]);
    }
    add_overlaps(sums, run.len(), &gaps);
}

/// A twin's sum is its low cell's plus 256 times its high cell's, and wraps. The high cells' own sums tell them apart.
#[inline(always)]
fn add_large(sums: &mut [[u16; LANES]], run: &[Entry<u8>], panel: &[Row]) {
    let mut mixed: Twins = [0; LANES / 2];
    let mut high: Twins = [0; LANES / 2];
    let mut gaps = [0; LANES];
    for entry in run {
        let row = &panel[entry.index as usize];
        let twins: Twins = cast(*row);
        for twin in 0..LANES / 2 {
            let cells = u16::from_le(twins[twin]);
            mixed[twin] = mixed[twin].wrapping_add(cells.wrapping_mul(entry.value.into()));
            high[twin] += (cells >> 8) * u16::from(entry.value);
        }
        count_gaps(&mut gaps, row);
    }

    for twin in 0..LANES / 2 {
        sums[0][2 * twin] += mixed[twin].wrapping_sub(high[twin] << 8);
        sums[0][2 * twin + 1] += high[twin];
    }
    add_overlaps(sums, run.len(), &gaps);
}

/// Counting the missing cells takes one instruction fewer than counting the others.
#[inline(always)]
fn count_gaps(gaps: &mut Row, row: &Row) {
    for lane in 0..LANES {
        gaps[lane] += u8::from(row[lane] == 0);
    }
}

#[inline(always)]
fn add_overlaps(sums: &mut [[u16; LANES]], rows: usize, gaps: &Row) {
    if let Some(overlaps) = sums.get_mut(1) {
        for lane in 0..LANES {
            overlaps[lane] += u16::from(rows as u8 - gaps[lane]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gives_the_plain_sums_for_cells_of_any_size() {
        let mut random = fastrand::Rng::with_seed(1);
        for largest in [1, 3, 7, 8, 15, 16, 255] {
            let rows = (usize::from(u16::MAX) / usize::from(largest).pow(2)).min(600);
            let mut cell = |lane| if lane < 2 { largest } else { random.u8(0..=largest) };
            let panel: Vec<Row> = (0..rows).map(|_| std::array::from_fn(&mut cell)).collect();
            let segment: Vec<_> = (0..rows as u32).map(|index| Entry { index, value: largest }).collect();

            let mut sums = [[0; LANES]; 2];
            add(&mut sums, &segment, &panel, largest);
            for lane in 0..LANES {
                let cells = || panel.iter().map(|row| u16::from(row[lane]));
                assert_eq!(sums[0][lane], cells().sum::<u16>() * u16::from(largest));
                assert_eq!(usize::from(sums[1][lane]), cells().filter(|&cell| cell > 0).count());
            }
        }
    }
}
