//! The dense algebra of the models. Lengths are multiples of `LANES`, and all is inlined into `Simd::run`.

pub const LANES: usize = 16;

/// Adds up lane by lane, so that it vectorizes and rounds alike on every CPU.
#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            sums[lane] += a[lane] * b[lane];
        }
    }
    pulp::Simd::reduce_sum_f32s(pulp::Scalar512b, bytemuck::cast(sums))
}

#[inline(always)]
pub fn add_scaled(target: &mut [f32], scale: f32, source: &[f32]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target += scale * source;
    }
}

/// Adds `matrix` × `vector` to `target`, for a symmetric matrix whose rows are as long as `target`.
#[inline(always)]
pub fn add_product(target: &mut [f32], matrix: &[f32], vector: &[f32]) {
    for (row, &scale) in matrix.chunks_exact(target.len()).zip(vector) {
        add_scaled(target, scale, row);
    }
}

/// Moves `x` toward the solution of Ax = b by preconditioned conjugate gradients, given `residual` = b − Ax and
/// a way to add Ap to a vector of zeros. A `preconditioner` of zero holds that part of `x` still.
///
/// These systems are regularized enough to settle in a few steps, each of which costs one product. A factorization
/// would cost more, and would need A written out.
#[inline(always)]
pub fn conjugate_gradient<V: AsRef<[f32]> + AsMut<[f32]> + Clone>(
    x: &mut [f32],
    mut residual: V,
    preconditioner: &[f32],
    (steps, tolerance): (usize, f32),
    mut add_image: impl FnMut(&V, &mut V),
) {
    let (mut scaled, mut image) = (residual.clone(), residual.clone());
    let mut direction = residual.clone();
    let (mut previous, mut goal) = (f32::INFINITY, 0.0);

    for step in 0..steps {
        for ((scaled, residual), scale) in scaled.as_mut().iter_mut().zip(residual.as_ref()).zip(preconditioner) {
            *scaled = residual * scale;
        }
        let size = dot(scaled.as_ref(), residual.as_ref());
        if step == 0 {
            goal = (size * tolerance * tolerance).max(1e-30);
        }
        if size <= goal {
            break;
        }
        for (direction, scaled) in direction.as_mut().iter_mut().zip(scaled.as_ref()) {
            *direction = scaled + size / previous * *direction;
        }
        image.as_mut().fill(0.0);
        add_image(&direction, &mut image);
        let stride = size / dot(direction.as_ref(), image.as_ref());
        add_scaled(x, stride, direction.as_ref());
        add_scaled(residual.as_mut(), -stride, image.as_ref());
        previous = size;
    }
}
