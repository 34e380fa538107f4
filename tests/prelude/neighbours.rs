//! Votes, ties and leave-one-out: by hand, and against a slow count written straight from the rules.

use crate::{assert_close, assert_refused, line, on_threads};
use prelude::{search::tied, *};

fn knn(k: usize) -> Knn {
    Knn { k, ..Knn::default() }
}

fn vote(knn: Knn, xs: &[f64], labels: &str, at: f64) -> Prediction {
    knn.fit(&line(xs), &Labels::new(labels.chars()))
        .unwrap()
        .predict(&line(&[at]))
        .unwrap()
        .remove(0)
}

#[test]
fn rows_tied_for_the_last_place_share_it() {
    let xs = [0.5, -2.0, 2.0, 2.0];
    assert_close(&[vote(knn(2), &xs, "AABB", 0.0).share(1)], &[1.0 / 3.0], 1e-15);
    assert_eq!(vote(Knn { ties: Ties::All, ..knn(2) }, &xs, "AABB", 0.0).share(1), 0.5);
}

#[test]
fn a_level_vote_goes_to_the_nearer_class_and_then_to_the_first() {
    let nearer = vote(knn(2), &[1.0, 4.0], "ZA", 2.0);
    assert_eq!((nearer.class, nearer.level), (1, true));
    assert_eq!(vote(knn(2), &[1.0, 3.0], "ZA", 2.0).class, 0);
    assert_eq!(Labels::new([10, 9, 100]).names(), ["9", "10", "100"]);
}

#[test]
fn distance_weights_are_one_over_the_distance_and_zero_takes_all() {
    let weighted = Knn { weights: Weights::Distance, ..knn(3) };
    assert_close(&[vote(weighted, &[1.0, 2.0, 4.0], "ABB", 0.0).share(0)], &[1.0 / 1.75], 1e-15);
    let model = weighted.fit_values(&line(&[5.0, 5.0, 6.0]), &[10.0, 30.0, 900.0]).unwrap();
    assert_eq!(model.regress(&line(&[5.0])).unwrap(), [20.0]);
}

#[test]
fn rounding_does_not_hide_a_tie() {
    let points = Points::from_rows(&[[0.1, 0.2, 0.5], [0.5, 0.2, 0.1]]).unwrap();
    let model = knn(1).fit_values(&points, &[10.0, 20.0]).unwrap();
    assert_eq!(model.regress(&Points::from_rows(&[[0.0; 3]]).unwrap()).unwrap(), [15.0]);
}

#[test]
fn k_must_fit_the_rows() {
    let (points, labels) = (line(&[1.0, 2.0, 2.0]), Labels::new("ABB".chars()));
    assert_refused(knn(0).fit(&points, &labels), &["k is 0", "1 to 3"]);
    assert_refused(knn(40).fit(&points, &labels), &["k is 40", "1 to 3"]);
    let one = Labels::new(["A"]).into();
    assert_refused(knn(1).leave_one_out(&line(&[1.0]), &one, 5, Repeats::Apart), &["1 to 0"]);
}

#[test]
fn a_zero_row_under_cosine_is_named_by_its_own_number() {
    let cosine = Knn { metric: Metric::Cosine, ..knn(1) };
    assert_refused(cosine.fit(&line(&[1.0, 1.0, 0.0]), &Labels::new("AAB".chars())), &["row 2"]);
}

#[test]
fn the_fourteen_point_exercise() {
    let xs =
        [1, 5, 2, 6, 3, 7, 4, 8, 5, 9, 7, 2, 8, 3, 2, 7, 3, 8, 5, 1, 6, 2, 7, 3, 8, 4, 9, 5_u8];
    let labels = Labels::new("-------+++++++".replace('-', "n").replace('+', "p").chars()).into();
    let points = Points::new(xs.to_vec(), 2).unwrap();
    let curve = knn(1).leave_one_out(&points, &labels, 50, Repeats::Apart).unwrap();
    let errors: Vec<usize> = (1..=curve.max_k()).map(|k| curve.errors(k)).collect();
    assert_eq!(errors, [10, 10, 6, 6, 4, 4, 4, 4, 14, 10, 14, 6, 14]);
    assert_eq!(curve.best_k(), 5);
}

#[test]
fn a_heap_of_equal_rows_votes_as_a_bloc() {
    // Row by row, this would be ten billion votes.
    let xs: Vec<f64> = (0..200_000).map(|row| f64::from(row % 2)).collect();
    let values: Vec<f64> = (0..200_000).map(f64::from).collect();
    let curve =
        knn(1).leave_one_out(&line(&xs), &values.clone().into(), 2, Repeats::Together).unwrap();
    assert_close(&[curve.mean_loss(2)], &[200_000.0 * 200_000.0 / 12.0], 1e-4);

    let model = knn(3).fit_values(&line(&xs), &values).unwrap();
    let explanation = model.explain(&line(&[0.9]), 2).unwrap().remove(0);
    assert_eq!(explanation.voters.iter().map(|voter| voter.row).collect::<Vec<_>>(), [1, 3]);
    assert_eq!((explanation.unlisted, explanation.voters[0].place), (99_998, 3e-5));
}

/// Each row's say and its part of the summed distance, straight from the rules.
fn slow_says(knn: Knn, points: &Points, query: &[f64]) -> Vec<(f64, f64)> {
    let distances: Vec<f64> = points.iter().map(|row| knn.metric.distance(query, &row)).collect();
    let mut sorted = distances.clone();
    sorted.sort_by(f64::total_cmp);
    let edge = sorted[knn.k - 1];
    let at_edge = sorted.iter().filter(|&&d| tied(d, edge)).count();
    let nearer = sorted.iter().filter(|&&d| d < edge && !tied(d, edge)).count();
    let shared = if knn.ties == Ties::All { 1.0 } else { (knn.k - nearer) as f64 / at_edge as f64 };
    let say = |&distance: &f64| {
        let place = if tied(distance, edge) { shared } else { f64::from(distance < edge) };
        let weight = match knn.weights {
            Weights::Uniform => 1.0,
            Weights::Distance if sorted[0] == 0.0 => f64::from(distance == 0.0),
            Weights::Distance => 1.0 / distance,
        };
        (place * weight, if weight > 0.0 { place * distance } else { 0.0 })
    };
    distances.iter().map(say).collect()
}

fn slow_loss(knn: Knn, points: &Points, targets: &Targets, query: &[f64], truth: &Targets) -> f64 {
    let says = slow_says(knn, points, query);
    match (targets, truth) {
        (Targets::Classes(labels), Targets::Classes(truth)) => {
            let mut totals = vec![(0.0, 0.0); labels.names().len()];
            for (&class, (say, distance)) in labels.ids().iter().zip(says) {
                totals[class] = (totals[class].0 + say, totals[class].1 + distance);
            }
            let beats = |a: (f64, f64), b: (f64, f64)| {
                if tied(a.0, b.0) { !tied(a.1, b.1) && a.1 < b.1 } else { a.0 > b.0 }
            };
            let winner = (0..totals.len())
                .find(|&class| !totals.iter().any(|&other| beats(other, totals[class])));
            f64::from(winner != Some(truth.ids()[0]))
        }
        (Targets::Values(values), Targets::Values(truth)) => {
            let total: f64 = says.iter().map(|say| say.0).sum();
            (says.iter().zip(values).map(|(say, value)| say.0 * value / total).sum::<f64>()
                - truth[0])
                .powi(2)
        }
        _ => unreachable!("both come from one table"),
    }
}

/// A small lattice, full of ties and copies, with settings and a task drawn from the seed.
fn lattice(seed: u64) -> (Knn, Points, Targets) {
    let mut random = Random::new(seed);
    let (rows, side) = (8 + random.below(20), 1 + random.below(4));
    let values: Vec<f64> = (0..rows * 3).map(|_| 0.1 * (1 + random.below(side)) as f64).collect();
    let knn = Knn {
        metric: [Metric::Euclidean, Metric::Manhattan, Metric::Chebyshev, Metric::Cosine]
            [random.below(4)],
        weights: [Weights::Uniform, Weights::Distance][random.below(2)],
        ties: [Ties::Share, Ties::All][random.below(2)],
        ..knn(1 + random.below(6))
    };
    let ids = (0..rows).map(|row| if row < 3 { row } else { random.below(3) });
    let targets = if seed.is_multiple_of(2) {
        Labels::new(ids).into()
    } else {
        Targets::Values(ids.map(|id| id as f64).collect())
    };
    (knn, Points::new(values, 3).unwrap(), targets)
}

#[test]
fn leave_one_out_equals_refitting_without_each_row() {
    for seed in 0..120 {
        let (knn, points, targets) = lattice(seed);
        let repeats = [Repeats::Together, Repeats::Apart][seed as usize / 2 % 2];
        let curve = knn.leave_one_out(&points, &targets, 9, repeats).unwrap();
        let folds = Folds::leave_one_out(&points, &targets, repeats).unwrap();
        let slow = |k: usize| -> f64 {
            let loss = |fold: Fold| {
                let (rest, query) = (points.select(&fold.train), points.row(fold.test[0]));
                let (known, truth) = (targets.select(&fold.train), targets.select(&fold.test));
                slow_loss(Knn { k, ..knn }, &rest, &known, &query, &truth) * fold.test.len() as f64
            };
            folds.iter().map(loss).sum()
        };
        assert_close(&curve.losses, &(1..=curve.max_k()).map(slow).collect::<Vec<_>>(), 1e-9);
    }
}

#[test]
fn answers_curves_and_explanations_follow_the_rules() {
    for seed in (0..120).step_by(2) {
        let (knn, points, targets) = lattice(seed);
        let ((_, queries, truths), Targets::Classes(labels)) = (lattice(seed + 1000), &targets)
        else {
            unreachable!()
        };
        let model = knn.fit(&points, labels).unwrap();
        let (answers, explanations) =
            (model.predict(&queries).unwrap(), model.explain(&queries, 99).unwrap());
        let mut errors = 0.0;
        for (query, (answer, explanation)) in answers.iter().zip(explanations).enumerate() {
            let slow =
                |truth: Targets| slow_loss(knn, &points, &targets, &queries.row(query), &truth);
            assert_eq!(slow(targets.select(&[answer.class])), 0.0);
            errors += slow(truths.select(&[query]));

            let says = slow_says(knn, &points, &queries.row(query));
            let total: f64 = says.iter().map(|say| say.0).sum();
            let mut listed = vec![0.0; points.rows()];
            explanation.voters.iter().for_each(|voter| listed[voter.row] = voter.say);
            assert_close(&listed, &says.iter().map(|say| say.0 / total).collect::<Vec<_>>(), 1e-9);
        }
        let curve = knn.test_curve((&points, &targets), (&queries, &truths), knn.k).unwrap();
        assert_eq!(curve.losses[knn.k - 1], errors);
    }
}

#[test]
fn no_order_or_thread_count_changes_the_curve() {
    for seed in 0..60 {
        let (knn, points, targets) = lattice(seed);
        let mut order: Vec<usize> = (0..points.rows()).collect();
        Random::new(seed).shuffle(&mut order);
        let turned: Vec<_> =
            points.select(&order).iter().map(|row| [row[2], row[0], row[1]]).collect();
        let (turned, moved) = (Points::from_rows(&turned).unwrap(), targets.select(&order));
        let before = knn.leave_one_out(&points, &targets, 9, Repeats::Apart).unwrap();
        let after =
            on_threads(3, || knn.leave_one_out(&turned, &moved, 9, Repeats::Apart)).unwrap();
        assert_close(&after.losses, &before.losses, 1e-12);
        assert_eq!((after.best_k(), after.level), (before.best_k(), before.level));
    }
}
