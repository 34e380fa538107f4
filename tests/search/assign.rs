//! The assigner agrees with the plain scan however the centres move, and its means are the means.

use crate::hostile::Kind;
use search::{Assigner, Error, Keep, Level, Metric, Points, plain};

fn plain_nearest(points: &Points, centres: &Points) -> Vec<usize> {
    let nearest =
        |row: &[f64]| plain::scan(centres, Metric::Euclidean, row, 1, Keep::K, None)[0].row;
    points.iter().map(|row| nearest(&row)).collect()
}

/// Checks each mean against a fresh sum of its rows.
fn check_means(case: &str, points: &Points, assigner: &Assigner, means: &Points) {
    let mut sums = vec![(0.0, 0.0); means.rows() * means.width()];
    for (row, centre) in points.iter().zip(assigner.nearest()) {
        for ((sum, size), value) in sums[centre * means.width()..].iter_mut().zip(row.iter()) {
            (*sum, *size) = (*sum + value, *size + value.abs());
        }
    }
    for (centre, (mean, sums)) in means.iter().zip(sums.chunks(means.width())).enumerate() {
        let count = assigner.nearest().iter().filter(|&&own| own == centre).count();
        assert_eq!(assigner.sizes()[centre], count, "{case}");
        for (mean, (sum, size)) in mean.iter().zip(sums).filter(|_| count > 0) {
            let error = (mean - sum / count as f64).abs();
            assert!(error <= size * 1e-15 + 5e-324, "{case}: centre {centre} is out by {error:e}");
        }
    }
}

#[test]
fn every_step_is_the_plain_one_on_hostile_data() {
    let shapes = [(1, 3), (2, 1), (3, 40), (8, 7), (13, 300), (33, 5), (50, 20), (131, 9)];
    for (seed, kind) in (0..).zip(Kind::ALL) {
        for (width, k) in shapes {
            let (points, case) = (kind.points(300, width, seed), format!("{kind:?} {width} {k}"));
            let mut all: Vec<_> =
                Level::all().map(|level| Assigner::new(points.clone()).with_level(level)).collect();
            let (mut centres, mut before) = (kind.points(k, width, seed + 99), vec![k; 300]);
            for step in 0..7 {
                let expected = plain_nearest(&points, &centres);
                let changed = expected.iter().zip(&before).filter(|(new, old)| new != old).count();
                let mut means = Vec::new();
                for assigner in &mut all {
                    assert_eq!(assigner.assign(&centres).unwrap(), expected, "{case}, step {step}");
                    assert_eq!(assigner.changed(), changed, "{case}, step {step}");
                    assigner.give(step, 0);
                    means.push(assigner.means().unwrap());
                }
                assert!(means.iter().all(|other| *other == means[0]), "{case}");
                check_means(&case, &points, &all[0], &means[0]);
                before = all[0].nearest().to_vec();
                // Centres need not move as k-means moves them.
                centres = if step == 4 { kind.points(k, width, 7) } else { means.swap_remove(0) };
            }
        }
    }
}

#[test]
fn outliers_that_pass_through_a_cluster_leave_its_mean_whole() {
    let mut assigner = Assigner::new(Points::new(vec![1e150, 1e100, 1.0, 2.0], 1).unwrap());
    let mut means = |centres: [f64; 2]| {
        assigner.assign(&Points::new(centres.to_vec(), 1).unwrap()).unwrap();
        assigner.means().unwrap()
    };
    assert_eq!(means([-1e150, 0.0]).row(0)[0], -1e150, "a centre with no rows stays");
    assert_eq!(means([1e100, 0.0]).row(1)[0], 1.5);
}

#[test]
fn centres_far_outside_the_rest_still_get_their_rows() {
    // Rows at every distance up to the outlying centres, which move in and out of the others' reach.
    let plain = Kind::Plain.points(400, 70, 1);
    let stretched =
        |row: usize, by: f64| plain.row(row).iter().map(|value| value * by).collect::<Vec<_>>();
    let rows: Vec<_> =
        (0..400).map(|row| stretched(row % 50, 1.0 + (row % 7 * row / 20) as f64)).collect();
    let points = Points::from_rows(&rows).unwrap();
    let mut assigner = Assigner::new(points.clone());
    for by in [100.0, 99.0, 60.0, 20.0, 5.0, 30.0, 1e9] {
        let centres: Vec<_> =
            (0..12).map(|row| stretched(row, if row % 6 == 1 { by } else { 1.0 })).collect();
        let centres = Points::from_rows(&centres).unwrap();
        assert_eq!(assigner.assign(&centres).unwrap(), plain_nearest(&points, &centres), "{by}");
    }
}

#[test]
fn the_thread_count_changes_no_bit() {
    for (rows, width) in [(50_000, 4), (12_000, 100)] {
        let points = Kind::Plain.points(rows, width, 1);
        let run = |threads: usize| {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let (mut assigner, mut centres) =
                    (Assigner::new(points.clone()), points.select(&[0, 1, 2, 3, 4]));
                for _ in 0..5 {
                    assigner.assign(&centres).unwrap();
                    centres = assigner.means().unwrap();
                }
                assert_eq!(assigner.assign(&centres).unwrap(), plain_nearest(&points, &centres));
                (assigner.distances(&centres), centres)
            })
        };
        assert_eq!(run(1), run(3));
    }
}

#[test]
fn distances_by_hand() {
    let mut assigner =
        Assigner::new(Points::from_rows(&[[0.0, 0.0], [3.0, 4.0], [6.0, 9.0]]).unwrap());
    let centres = Points::from_rows(&[[0.0, 0.0], [6.0, 8.0]]).unwrap();
    assert_eq!(assigner.assign(&centres).unwrap(), [0, 0, 1], "a tie goes to the lower centre");
    let mut distances = assigner.distances(&centres);
    assert_eq!(distances, [0.0, 5.0, 1.0]);
    assigner.shorten(&mut distances, &[3.0, 2.0]);
    assert_eq!(distances, [0.0, 2.0, 1.0]);
    assert_eq!(assigner.assign(&centres.select(&[1])).unwrap(), [0, 0, 0], "k may change");
    let narrow = Points::new(vec![1.0], 1).unwrap();
    assert_eq!(assigner.assign(&narrow), Err(Error::Width { found: 1, expected: 2 }));
}

#[test]
fn near_ties_are_decided_plainly_after_centres_that_round_without_error() {
    // The first centres lie on the grid of the codes, or nearly. Next comes one that is 4.9
    // steps from the row but is rounded onto it, and a rival at 4.5 steps.
    let (width, step) = (100, 1.1 / 32_000.0);
    let line = |at: f64| vec![at * step; width];
    let mut far = line(0.0);
    far[0] = 1.0;
    let points = Points::from_rows(&[line(0.0)]).unwrap();
    let mut assigner = Assigner::new(points.clone());
    let mut nearer = line(0.0);
    nearer[0] = 4.5 * step;
    for (one, other) in [(line(0.0), line(0.0)), (line(0.49), nearer)] {
        let centres = Points::from_rows(&[one, other, far.clone()]).unwrap();
        assert_eq!(assigner.assign(&centres).unwrap(), plain_nearest(&points, &centres));
    }
}
