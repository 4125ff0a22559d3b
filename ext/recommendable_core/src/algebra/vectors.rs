//! The dense algebra of the models. Lengths are multiples of `LANES`, the widest vector of any instruction set.

use pulp::Simd;

pub const LANES: usize = 16;

#[inline(always)]
pub fn dot<S: Simd>(simd: S, a: &[f32], b: &[f32]) -> f32 {
    let (a, _) = S::as_simd_f32s(a);
    let (b, _) = S::as_simd_f32s(b);
    let mut sums = simd.splat_f32s(0.0);
    for (&a, &b) in a.iter().zip(b) {
        sums = simd.mul_add_e_f32s(a, b, sums);
    }
    simd.reduce_sum_f32s(sums)
}

#[inline(always)]
pub fn add_scaled<S: Simd>(simd: S, target: &mut [f32], scale: f32, source: &[f32]) {
    let scale = simd.splat_f32s(scale);
    let (target, _) = S::as_mut_simd_f32s(target);
    let (source, _) = S::as_simd_f32s(source);
    for (target, &source) in target.iter_mut().zip(source) {
        *target = simd.mul_add_e_f32s(scale, source, *target);
    }
}

/// When an iterative solver stops.
#[derive(Clone, Copy)]
pub struct Convergence {
    pub most_steps: usize,
    /// The share of the first residual that is small enough.
    pub tolerance: f32,
}

/// Moves `x` toward the solution of Ax = b by preconditioned conjugate gradients, given `residual` = b − Ax and
/// a way to write Ap over a vector of zeros. A `preconditioner` of zero holds that part of `x` still.
///
/// These systems are regularized enough to settle in a few steps, each of which costs one product. A factorization
/// would cost more, and would need A written out.
#[inline(always)]
pub fn conjugate_gradient<V: AsRef<[f32]> + AsMut<[f32]> + Clone>(
    simd: impl Simd,
    x: &mut [f32],
    mut residual: V,
    preconditioner: &[f32],
    convergence: Convergence,
    mut write_image: impl FnMut(&V, &mut V),
) {
    let mut scaled = residual.clone();
    let mut image = residual.clone();
    let mut direction = residual.clone();
    let mut previous = f32::INFINITY;
    let mut goal = 0.0;

    for step in 0..convergence.most_steps {
        for ((scaled, residual), scale) in scaled.as_mut().iter_mut().zip(residual.as_ref()).zip(preconditioner) {
            *scaled = residual * scale;
        }
        let size = dot(simd, scaled.as_ref(), residual.as_ref());
        if step == 0 {
            goal = (size * convergence.tolerance * convergence.tolerance).max(1e-30);
        }
        if size <= goal {
            break;
        }
        for (direction, scaled) in direction.as_mut().iter_mut().zip(scaled.as_ref()) {
            *direction = scaled + size / previous * *direction;
        }
        image.as_mut().fill(0.0);
        write_image(&direction, &mut image);
        let stride = size / dot(simd, direction.as_ref(), image.as_ref());
        add_scaled(simd, x, stride, direction.as_ref());
        add_scaled(simd, residual.as_mut(), -stride, image.as_ref());
        previous = size;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solves_a_system_and_holds_still_what_it_is_told_to() {
        // A is [[4, 1], [1, 3]] and b is [6, 7], with a third unknown that must not move.
        let product = |p: &[f32; 3], image: &mut [f32; 3]| *image = [4.0 * p[0] + p[1], p[0] + 3.0 * p[1], p[2]];
        let convergence = Convergence { most_steps: 5, tolerance: 1e-6 };
        let mut x = [0.0; 3];
        conjugate_gradient(pulp::Scalar, &mut x, [6.0, 7.0, 1.0], &[1.0, 1.0, 0.0], convergence, product);
        assert!((x[0] - 1.0).abs() < 1e-5 && (x[1] - 2.0).abs() < 1e-5, "{x:?}");
        assert_eq!(x[2], 0.0);
    }
}
