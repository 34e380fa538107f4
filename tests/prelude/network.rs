//! Backpropagation against finite differences, and what training promises.

use crate::{assert_close, assert_refused, corners, gaussian, on_threads};
use prelude::{nalgebra::DMatrix, *};

fn numbers(layers: &[Layer]) -> Vec<f64> {
    Layers::new(layers.to_vec()).unwrap().numbers().collect()
}

/// The layers with one number, counted as `numbers` counts them, moved a little.
fn nudged(layers: &Layers, at: usize, by: f64) -> Layers {
    let mut layers = layers.layers().to_vec();
    let all = layers
        .iter_mut()
        .flat_map(|layer| layer.weights.iter_mut().chain(layer.bias.iter_mut().flatten()));
    *all.into_iter().nth(at).unwrap() += by;
    Layers::new(layers).unwrap()
}

#[test]
fn gradients_match_finite_differences() {
    let (points, labels) = (gaussian(7, 3, 1), Labels::new([0, 1, 2, 2, 1, 0, 1]));
    for activation in [Activation::Relu, Activation::Tanh, Activation::Sigmoid, Activation::Linear]
    {
        for (bias, hidden) in [(true, vec![]), (true, vec![5, 4]), (false, vec![6])] {
            for loss in [Loss::Squared, Loss::CrossEntropy] {
                // A little training first, so that no bias is zero and no unit sits on its bend.
                let network = Network {
                    hidden: hidden.clone(),
                    activation,
                    bias,
                    loss,
                    epochs: 3,
                    ..Network::default()
                };
                let layers = network.train(&points, &labels).unwrap().finish().unwrap();
                let at = |layers: &Layers| layers.class_gradient(&points, &labels, loss).unwrap();
                let slope = |number| {
                    (at(&nudged(&layers, number, 1e-6)).0 - at(&nudged(&layers, number, -1e-6)).0)
                        / 2e-6
                };
                assert_close(
                    &numbers(&at(&layers).1),
                    &(0..layers.count()).map(slope).collect::<Vec<_>>(),
                    1e-7,
                );
            }
        }
    }
}

#[test]
fn scores_equal_nalgebras_products_at_every_awkward_size() {
    for (inputs, units, rows) in [(1, 1, 1), (3, 7, 5), (9, 33, 13), (70, 64, 300), (5, 130, 7)] {
        let weights = matrix_from_points(&gaussian(units, inputs, 1));
        let layer = Layer { weights: weights.clone(), bias: None, activation: Activation::Linear };
        let (layers, points, targets) = (
            Layers::new(vec![layer]).unwrap(),
            gaussian(rows, inputs, 2),
            gaussian(rows, units, 3),
        );
        let x = matrix_from_points(&points);
        let scores = &weights * x.transpose();
        assert_close(&layers.scores(&points).unwrap().concat(), scores.as_slice(), 1e-12);
        let gradient: DMatrix<f64> =
            (scores - matrix_from_points(&targets).transpose()) * x / rows as f64;
        assert_close(
            layers.gradient(&points, &targets).unwrap().1[0].weights.as_slice(),
            gradient.as_slice(),
            1e-12,
        );
    }
}

#[test]
fn a_step_follows_the_gradient_and_the_penalty_spares_the_biases() {
    let (points, targets) = (gaussian(9, 2, 1), gaussian(9, 1, 2));
    let network = Network {
        hidden: vec![3],
        optimiser: Optimiser::Sgd,
        rate: 0.1,
        lambda: 0.5,
        ..Network::default()
    };
    let mut training = network.train_outputs(&points, &targets).unwrap();
    training.next();
    let mut layers = training.layers().layers().to_vec();
    let (loss, gradients) = training.layers().gradient(&points, &targets).unwrap();
    for (layer, gradient) in layers.iter_mut().zip(gradients) {
        layer.weights -= (gradient.weights + &layer.weights * 0.5) * 0.1;
        *layer.bias.as_mut().unwrap() -= gradient.bias.unwrap() * 0.1;
    }
    assert_close(&[training.next().unwrap().unwrap().loss], &[loss], 1e-14);
    assert_close(&numbers(training.layers().layers()), &numbers(&layers), 1e-14);
}

#[test]
fn dropout_silences_a_unit_both_ways_and_makes_the_rest_louder() {
    let (point, target) = (Points::new(vec![1.0], 1).unwrap(), Points::new(vec![9.0], 1).unwrap());
    let linear = Network {
        hidden: vec![400],
        activation: Activation::Linear,
        bias: false,
        ..Network::default()
    };
    let mut training = Network { optimiser: Optimiser::Sgd, rate: 1e-3, dropout: 0.25, ..linear }
        .train_outputs(&point, &target)
        .unwrap();
    let before = training.layers();
    training.next();
    let after = training.layers();
    let [w1, w2, moved1, moved2] = [(&before, 0), (&before, 1), (&after, 0), (&after, 1)]
        .map(|(layers, at)| layers.layers()[at].weights.as_slice());

    let factors: Vec<f64> =
        (0..400).map(|unit| if moved2[unit] == w2[unit] { 0.0 } else { 1.0 / 0.75 }).collect();
    assert!((70..130).contains(&factors.iter().filter(|&&factor| factor == 0.0).count()));
    let miss = (0..400).map(|unit| w1[unit] * factors[unit] * w2[unit]).sum::<f64>() - 9.0;
    let wanted: Vec<f64> =
        (0..400).map(|unit| w1[unit] - 1e-3 * miss * w2[unit] * factors[unit]).collect();
    assert_close(moved1, &wanted, 1e-12);
}

#[test]
fn the_seed_decides_the_network_and_neither_pauses_nor_threads_do() {
    let (points, labels) = (gaussian(300, 80, 1), Labels::new((0..300).map(|row| row % 3)));
    for precision in [Precision::Double, Precision::Single] {
        let network = Network {
            hidden: vec![128],
            epochs: 3,
            batch: 128,
            dropout: 0.2,
            precision,
            ..Network::default()
        };
        let train = |network: &Network| network.train(&points, &labels).unwrap();
        let whole = on_threads(1, || train(&network).finish().unwrap());
        let mut paused = train(&network);
        paused.next();
        assert_eq!(on_threads(3, || paused.clone().finish().unwrap()), whole);
        assert_ne!(train(&Network { seed: 2, ..network }).finish().unwrap(), whole);
    }
}

#[test]
fn single_precision_trains_the_same_network_to_its_rounding() {
    let (points, labels) = (gaussian(100, 70, 1), Labels::new((0..100).map(|row| row % 3)));
    let network = Network {
        hidden: vec![130, 20],
        optimiser: Optimiser::Momentum,
        epochs: 2,
        ..Network::default()
    };
    let trained =
        |precision| Network { precision, ..network.clone() }.fit(&points, &labels).unwrap();
    let [double, single] =
        [Precision::Double, Precision::Single].map(|p| numbers(trained(p).layers().layers()));
    assert_close(&single, &double, 1e-5);
}

#[test]
fn divergence_names_the_step_and_the_cause() {
    let wild = Network {
        optimiser: Optimiser::Sgd,
        rate: 50.0,
        loss: Loss::Squared,
        ..Network::default()
    };
    let mut training = wild.train(&corners(), &Labels::new([0, 1, 1, 0])).unwrap();
    let error = training.find_map(Result::err).expect("this diverges");
    assert!(matches!(error, Error::Diverged { step: 2..10, .. }));
    assert_refused(Err::<(), _>(error), &["at step", "rate, 50, is too large"]);
    assert!(training.next().is_none());
}

#[test]
fn bad_settings_are_refused_with_their_numbers() {
    let fit = |network: Network| network.fit(&corners(), &Labels::new([0, 1, 1, 0]));
    assert_refused(fit(Network { hidden: vec![4, 0], ..Network::default() }), &["size is 0"]);
    assert_refused(fit(Network { hidden: vec![usize::MAX; 2], ..Network::default() }), &["limit"]);
    assert_refused(fit(Network { dropout: 1.0, ..Network::default() }), &["dropout is 1"]);
    assert_refused(fit(Network { rate: f64::NAN, ..Network::default() }), &["rate is NaN"]);
    assert_refused(fit(Network { batch: 0, ..Network::default() }), &["batch size is 0"]);
}

#[test]
fn softmax_by_hand() {
    assert_close(&softmax(&[0.0, 3.0_f64.ln()]), &[0.25, 0.75], 1e-15);
    assert_eq!(softmax(&[-1e300, 1e300]), [0.0, 1.0]);
}
