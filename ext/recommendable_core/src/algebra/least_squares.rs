//! The step that both factor models are made of: one vector, fitted to the vectors of what it rated.

use pulp::{Simd, WithSimd};

use super::vectors::{Convergence, add_scaled, conjugate_gradient, dot};
use crate::support::grouped::Entry;

/// A vector x solves (base + diagonal + Σ a·vvᵀ) x = Σ b·v, with a term for the vector v of each of its ratings.
pub trait Problem: Sync {
    fn terms(&self, value: f32) -> Terms;
    /// Whether any a is other than zero.
    fn has_weights(&self) -> bool {
        true
    }
    /// A symmetric matrix, or nothing.
    fn base(&self) -> &[f32];
    /// Fills in the diagonal and the preconditioner, which start as zeros, for a row with so many ratings.
    fn regularize(&self, ratings: usize, diagonal: &mut [f32], preconditioner: &mut [f32]);
}

/// What one rating adds to a problem.
pub struct Terms {
    /// The a of the equation.
    pub weight: f32,
    /// The b.
    pub pull: f32,
}

/// Solves for one `vector`, starting from its present value.
pub struct LeastSquares<'a, P> {
    pub vector: &'a mut [f32],
    pub others: &'a [f32],
    pub ratings: &'a [Entry<f32>],
    pub problem: &'a P,
    /// Replaces Σ b·v.
    pub target: Option<&'a [f32]>,
    pub convergence: Convergence,
}

impl<P: Problem> WithSimd for LeastSquares<'_, P> {
    type Output = ();

    /// With its width known to the compiler, a vector stays in registers as far as it fits.
    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) {
        match self.vector.len() {
            16 => self.solve::<16>(simd),
            32 => self.solve::<32>(simd),
            64 => self.solve::<64>(simd),
            128 => self.solve::<128>(simd),
            width => panic!("there is no solver for a width of {width}"),
        }
    }
}

impl<P: Problem> LeastSquares<'_, P> {
    #[inline(always)]
    fn solve<const K: usize>(self, simd: impl Simd) {
        let sized = |vector: &[f32]| <[f32; K]>::try_from(vector).expect("the widths agree");
        let mut diagonal = [0.0; K];
        let mut preconditioner = [0.0; K];
        self.problem.regularize(self.ratings.len(), &mut diagonal, &mut preconditioner);

        let mut x = sized(self.vector);
        let mut residual = self.target.map_or([0.0; K], sized);
        add_scaled(simd, &mut residual, -1.0, &self.image(simd, x, &diagonal, self.target.is_none()));
        conjugate_gradient(
            simd,
            &mut x,
            residual,
            &preconditioner,
            self.convergence,
            #[inline(always)]
            |p, image| {
                *image = self.image(simd, *p, &diagonal, false);
            },
        );
        self.vector.copy_from_slice(&x);
    }

    /// Ap, less Σ b·v if `pulled`, in one pass over the ratings.
    #[inline(always)]
    fn image<const K: usize>(&self, simd: impl Simd, p: [f32; K], diagonal: &[f32; K], pulled: bool) -> [f32; K] {
        let mut image = [0.0; K];
        for at in 0..K {
            image[at] = diagonal[at] * p[at];
        }
        let (base, _) = self.problem.base().as_chunks::<K>();
        for (row, &scale) in base.iter().zip(&p) {
            add_scaled(simd, &mut image, scale, row);
        }
        let (others, _) = self.others.as_chunks::<K>();
        let ratings = if pulled || self.problem.has_weights() { self.ratings } else { &[] };
        for &Entry { index, value } in ratings {
            let other = &others[index as usize];
            let Terms { weight, pull } = self.problem.terms(value);
            add_scaled(simd, &mut image, weight * dot(simd, other, &p) - if pulled { pull } else { 0.0 }, other);
        }
        image
    }
}
