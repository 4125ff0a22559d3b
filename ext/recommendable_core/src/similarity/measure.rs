//! The formulas. Each metric is a few sums over a pair's co-raters, and a finish that turns them into a score.

use itertools::{EitherOrBoth, Itertools};

use super::cell::{Cell, Term};

/// The score of a pair that has none.
pub const UNDEFINED: f64 = f64::NEG_INFINITY;
/// The score of a pair whose sums cancel too far to be trusted, which asks for `Measure::careful_score`.
pub const DOUBTFUL: f64 = f64::NAN;

/// A difference this much smaller than its operands has about six good digits left.
const CANCELLATION: f64 = 1e-9;
/// A correlation this near to zero is rounding noise, and must not pass for a positive one.
const NOISE: f64 = 1e-12;

/// What a measure needs to know about one record.
pub type Profile = [f64; 2];
pub type RoughProfile = [f32; 2];

/// More than the share by which a few operations on f32 can be off.
pub const ROUNDING: f32 = 1e-5;

/// A record's raters in order, each with their score.
pub trait Column<C>: Iterator<Item = (usize, C)> + Clone {}
impl<C, I: Iterator<Item = (usize, C)> + Clone> Column<C> for I {}

pub trait Measure<const SUMS: usize>: Sync {
    /// Whether its terms are just a product and perhaps the overlap, for which there is a quicker loop.
    const PRODUCTS: bool = false;

    /// What one rater adds to a sum. `x` may be missing, and then adds nothing. The last sum is the overlap.
    fn term<T: Term>(sum: usize, x: T, y: T) -> T;

    fn profile<C: Cell>(&self, _column: impl Column<C>) -> Profile {
        Profile::default()
    }

    /// Free of branches, so that it vectorizes, and the same to the bit whichever record comes first.
    fn score<C: Cell>(&self, sums: [f64; SUMS], x: Profile, y: Profile) -> f64;

    /// No less than the score, but for rounding. A measure that can find that more cheaply from the `rough` profiles
    /// speeds up the dense path, where nearly all pairs are far from any list.
    #[inline(always)]
    fn ceiling<C: Cell>(&self, sums: [f64; SUMS], exact: [Profile; 2], _rough: [RoughProfile; 2]) -> f32 {
        self.score::<C>(sums, exact[0], exact[1]) as f32
    }

    fn careful_score<C: Cell>(&self, _x: impl Column<C>, _y: impl Column<C>) -> f64 {
        unreachable!("this measure is never in doubt")
    }
}

/// Adds what one rater gave two records.
#[inline(always)]
pub fn add<C: Cell, M: Measure<SUMS>, const SUMS: usize>(sums: &mut [C::Total; SUMS], other: C, own: C) {
    for (sum, total) in sums.iter_mut().enumerate() {
        *total += C::Total::from(M::term(sum, C::Term::from(other), C::Term::from(own)));
    }
}

/// Cosine, or Pearson correlation over all raters, counting a missing score as zero.
///
/// Zeros add nothing to any sum, so the sparse dot product is all that a pair needs.
pub struct Angle {
    centered: bool,
    n: f64,
}

impl Angle {
    pub fn new(centered: bool, raters: usize) -> Self {
        Self { centered, n: if centered { raters as f64 } else { 1.0 } }
    }
}

impl<const SUMS: usize> Measure<SUMS> for Angle {
    const PRODUCTS: bool = true;

    #[inline(always)]
    fn term<T: Term>(sum: usize, x: T, y: T) -> T {
        if sum == 0 { x * y } else { x.presence() }
    }

    fn profile<C: Cell>(&self, column: impl Column<C>) -> Profile {
        let sum = if self.centered { total(column.clone(), |x| x) } else { 0.0 };
        let spread = self.n * total(column, |x| x * x) - sum * sum;
        [sum, if spread > 0.0 { spread.sqrt().recip() } else { 0.0 }]
    }

    #[inline(always)]
    fn score<C: Cell>(&self, sums: [f64; SUMS], [x_sum, x_scale]: Profile, [y_sum, y_scale]: Profile) -> f64 {
        correlation::<C>(self.n * sums[0] - x_sum * y_sum, x_scale * y_scale)
    }

    /// Exact cells are positive, so rounding one term up and the other down covers any cancellation.
    #[inline(always)]
    fn ceiling<C: Cell>(&self, sums: [f64; SUMS], [x, y]: [Profile; 2], rough: [RoughProfile; 2]) -> f32 {
        if !C::EXACT {
            return self.score::<C>(sums, x, y) as f32;
        }
        let [[x_sum, x_scale], [y_sum, y_scale]] = rough;
        let products = self.n as f32 * (1.0 + ROUNDING) * sums[0] as f32;
        (products - x_sum * (y_sum * (1.0 - ROUNDING))) * (x_scale * y_scale)
    }
}

/// Raters of both over raters of either.
pub struct Jaccard;

impl Measure<1> for Jaccard {
    /// All of its cells are 1.
    const PRODUCTS: bool = true;

    #[inline(always)]
    fn term<T: Term>(_sum: usize, x: T, _y: T) -> T {
        x
    }

    fn profile<C: Cell>(&self, column: impl Column<C>) -> Profile {
        [column.count() as f64, 0.0]
    }

    #[inline(always)]
    fn score<C: Cell>(&self, [both]: [f64; 1], x: Profile, y: Profile) -> f64 {
        both / (x[0] + y[0] - both)
    }
}

/// Manhattan (`P` = 1) or Euclidean (`P` = 2) distance over all raters, counting a missing score as zero.
///
/// Σ|x − y|ᵖ is the two records' own sums, less twice what their co-raters share.
pub struct Distance<const P: i32> {
    pub unit: f64,
}

impl<const P: i32> Measure<2> for Distance<P> {
    const PRODUCTS: bool = P == 2;

    #[inline(always)]
    fn term<T: Term>(sum: usize, x: T, y: T) -> T {
        match (sum, P) {
            (0, 1) => x.shared(y),
            (0, _) => x * y,
            _ => x.presence(),
        }
    }

    fn profile<C: Cell>(&self, column: impl Column<C>) -> Profile {
        [total(column, |x| Self::term(0, x, x)), 0.0]
    }

    #[inline(always)]
    fn score<C: Cell>(&self, [shared, _]: [f64; 2], x: Profile, y: Profile) -> f64 {
        let own = x[0] + y[0];
        let gaps = own - 2.0 * shared;
        // The small constant spares pairs whose error is too small to show in a score.
        if !C::EXACT && gaps + 1e-6 < own * CANCELLATION { DOUBTFUL } else { closeness::<P>(gaps.abs(), self.unit) }
    }

    fn careful_score<C: Cell>(&self, x: impl Column<C>, y: impl Column<C>) -> f64 {
        let gaps = aligned(x, y).map(EitherOrBoth::or_default).map(|(x, y)| x.gap(y).powi(P));
        closeness::<P>(gaps.sum(), self.unit)
    }
}

/// The mean absolute (`P` = 1) or root mean square (`P` = 2) difference over co-raters.
pub struct CoDistance<const P: i32> {
    pub unit: f64,
}

impl<const P: i32> Measure<2> for CoDistance<P> {
    #[inline(always)]
    fn term<T: Term>(sum: usize, x: T, y: T) -> T {
        let gap = x.gap(y) * x.presence();
        match (sum, P) {
            (0, 1) => gap,
            (0, _) => gap * gap,
            _ => x.presence(),
        }
    }

    #[inline(always)]
    fn score<C: Cell>(&self, [gaps, overlap]: [f64; 2], _: Profile, _: Profile) -> f64 {
        closeness::<P>(gaps / overlap, self.unit)
    }
}

/// Cosine over co-raters.
pub struct CoCosine;

impl Measure<4> for CoCosine {
    #[inline(always)]
    fn term<T: Term>(sum: usize, x: T, y: T) -> T {
        match sum {
            0 => x * y,
            1 => x * x,
            2 => x.presence() * (y * y),
            _ => x.presence(),
        }
    }

    #[inline(always)]
    fn score<C: Cell>(&self, [xy, xx, yy, _]: [f64; 4], _: Profile, _: Profile) -> f64 {
        correlation::<C>(xy, scale(xx, yy))
    }
}

/// Pearson correlation over co-raters.
pub struct CoPearson;

impl Measure<6> for CoPearson {
    #[inline(always)]
    fn term<T: Term>(sum: usize, x: T, y: T) -> T {
        match sum {
            3 => x,
            4 => x.presence() * y,
            _ => CoCosine::term(sum, x, y),
        }
    }

    #[inline(always)]
    fn score<C: Cell>(&self, [xy, xx, yy, x, y, n]: [f64; 6], _: Profile, _: Profile) -> f64 {
        let x_spread = n * xx - x * x;
        let y_spread = n * yy - y * y;
        let canceled = (x_spread < n * xx * CANCELLATION) | (y_spread < n * yy * CANCELLATION);
        if !C::EXACT & (n > 1.0) & canceled {
            DOUBTFUL
        } else {
            correlation::<C>(n * xy - x * y, scale(x_spread, y_spread))
        }
    }

    /// Measured from the first co-rater's scores, a constant is exactly zero and nothing else cancels far.
    fn careful_score<C: Cell>(&self, x: impl Column<C>, y: impl Column<C>) -> f64 {
        let mut sums = [0.0; 6];
        let mut first = None;
        for (x, y) in aligned(x, y).filter_map(EitherOrBoth::both) {
            let (x_origin, y_origin) = *first.get_or_insert((x, y));
            (0..6).for_each(|sum| sums[sum] += Self::term(sum, x - x_origin, y - y_origin));
        }
        self.score::<C>(sums, Profile::default(), Profile::default()).max(UNDEFINED)
    }
}

#[inline(always)]
fn scale(x_spread: f64, y_spread: f64) -> f64 {
    if (x_spread > 0.0) & (y_spread > 0.0) { (x_spread * y_spread).sqrt().recip() } else { 0.0 }
}

/// A `scale` of zero stands for a record that does not vary.
#[inline(always)]
fn correlation<C: Cell>(covariance: f64, scale: f64) -> f64 {
    let score = covariance * scale;
    let (score, defined) = match C::EXACT {
        true => (score, scale > 0.0),
        false => (if score.abs() < NOISE { 0.0 } else { score.clamp(-1.0, 1.0) }, (scale > 0.0) & scale.is_finite()),
    };
    if defined { score } else { UNDEFINED }
}

#[inline(always)]
fn closeness<const P: i32>(gaps: f64, unit: f64) -> f64 {
    1.0 / (1.0 + unit * if P == 1 { gaps } else { gaps.sqrt() })
}

fn total<C: Cell>(column: impl Column<C>, term: impl Fn(C::Term) -> C::Term) -> f64 {
    let mut sum = C::Total::default();
    column.for_each(|(_, score)| sum += C::Total::from(term(C::Term::from(score))));
    sum.into()
}

/// The scores of two records, rater by rater.
fn aligned<C: Cell>(x: impl Column<C>, y: impl Column<C>) -> impl Iterator<Item = EitherOrBoth<f64>> {
    let score = |(_, cell): (usize, C)| cell.into();
    let by_rater = x.merge_join_by(y, |(x_rater, _), (y_rater, _)| x_rater.cmp(y_rater));
    by_rater.map(move |pair| pair.map_any(score, score))
}
