//! A few hundred vectors drawn on a plane, with like directions near each other: t-SNE (van der Maaten and Hinton,
//! 2008), over each point's nearest few.

use fastrand::Rng;
use itertools::Itertools;

const NEIGHBORS: usize = 20;
const STEPS: usize = 250;
/// During the first steps neighbors pull harder, which lets groups form before they spread.
const EARLY_STEPS: usize = 60;
const EARLY_PULL: f32 = 8.0;
const MOMENTUM: f32 = 0.7;
const LANES: usize = 8;

/// A point and one of its nearest, which pull each other.
struct Link {
    a: usize,
    b: usize,
    weight: f32,
}

/// How all points push one.
struct Push {
    force: [f32; 2],
    nearness: f32,
}

/// Points within the unit square. O(points²) a step.
pub fn layout(vectors: &[Vec<f32>]) -> Vec<[f32; 2]> {
    let len = vectors.len();
    let links = links(vectors);
    let mut random = Rng::with_seed(1);
    // Padding lies so far away that it pushes nothing.
    let mut start = |point| if point < len { f32::from(random.i16(..)) * 1e-6 } else { 1e9 };
    let mut axes = [(); 2].map(|()| (0..len.next_multiple_of(LANES)).map(&mut start).collect_vec());
    let mut speeds = vec![[0.0; 2]; len];

    for step in 0..STEPS {
        let strength = if step < EARLY_STEPS { EARLY_PULL } else { 1.0 };
        let pushes = (0..len).map(|point| push(&axes, point)).collect_vec();
        let total = (pushes.iter().map(|push| push.nearness).sum::<f32>() - len as f32).max(1e-3);
        let mut forces = pushes.iter().map(|push| push.force.map(|force| force / total)).collect_vec();
        for &Link { a, b, weight } in &links {
            let gap = axes.each_ref().map(|axis| axis[a] - axis[b]);
            let pull = weight * strength / (1.0 + gap[0].powi(2) + gap[1].powi(2));
            for axis in 0..2 {
                forces[a][axis] -= pull * gap[axis];
                forces[b][axis] += pull * gap[axis];
            }
        }
        for (point, axis) in (0..len).cartesian_product(0..2) {
            let rate = len as f32 / strength;
            speeds[point][axis] = MOMENTUM * speeds[point][axis] + rate * forces[point][axis];
            axes[axis][point] += speeds[point][axis];
        }
    }

    let ranges = axes.each_ref().map(|axis| axis[..len].iter().copied().minmax().into_option().unwrap_or_default());
    let scaled = |value: f32, (low, high): (f32, f32)| if high > low { (value - low) / (high - low) } else { 0.5 };
    (0..len).map(|point| [0, 1].map(|axis| scaled(axes[axis][point], ranges[axis]))).collect()
}

/// Pairs of a point and one of its nearest, with weights that fall by rank and come to a half in all.
fn links(vectors: &[Vec<f32>]) -> Vec<Link> {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let lengths = vectors.iter().map(|vector| dot(vector, vector).sqrt()).collect_vec();
    let mut links = Vec::new();
    for (a, vector) in vectors.iter().enumerate() {
        let others = (0..vectors.len()).filter(|&b| b != a).map(|b| (b, dot(vector, &vectors[b]) / lengths[b]));
        let nearest = others.k_largest_by(NEIGHBORS, |(_, x), (_, y)| x.total_cmp(y));
        links.extend(nearest.zip(4..).map(|((b, _), rank)| Link { a, b, weight: (rank as f32).recip() }));
    }
    let total = 2.0 * links.iter().map(|link| link.weight).sum::<f32>();
    links.into_iter().map(|link| Link { weight: link.weight / total, ..link }).collect()
}

fn push([xs, ys]: &[Vec<f32>; 2], point: usize) -> Push {
    let x = xs[point];
    let y = ys[point];
    let mut sums = [[0.0; LANES]; 3];
    for (xs, ys) in xs.as_chunks::<LANES>().0.iter().zip(ys.as_chunks::<LANES>().0) {
        for lane in 0..LANES {
            let gap = [x - xs[lane], y - ys[lane]];
            let nearness = (1.0 + gap[0] * gap[0] + gap[1] * gap[1]).recip();
            sums[0][lane] += nearness * (nearness * gap[0]);
            sums[1][lane] += nearness * (nearness * gap[1]);
            sums[2][lane] += nearness;
        }
    }
    let [along_x, along_y, nearness] = sums.map(|lanes| lanes.iter().sum());
    Push { force: [along_x, along_y], nearness }
}
