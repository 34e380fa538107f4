//! Rosenblatt's rule, worked by hand.

use crate::corners;
use prelude::*;

const IN_ORDER: Perceptron = Perceptron { epochs: 50, rate: 1.0, shuffle: None };

#[test]
fn or_takes_nine_updates() {
    let mut training = IN_ORDER.train(&corners(), &Labels::new([0, 1, 1, 1])).unwrap();
    let steps: Vec<PerceptronStep> = training.by_ref().map(Result::unwrap).collect();
    assert_eq!(steps.iter().filter(|step| step.updated).count(), 9);
    assert!(training.settled() && steps[steps.len() - 4..].iter().all(|step| !step.updated));
    assert_eq!(
        (training.model().weights(), training.model().biases()),
        (&[vec![2.0, 2.0]][..], &[-1.0][..])
    );
}

#[test]
fn xor_never_settles() {
    let mut training = IN_ORDER.train(&corners(), &Labels::new([0, 1, 1, 0])).unwrap();
    assert_eq!(training.by_ref().count(), 200);
    assert!(!training.settled());
}
