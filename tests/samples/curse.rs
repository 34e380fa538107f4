//! The Curse lesson, against theory.

use crate::{column, run};

#[test]
fn distances_gather_at_the_root_of_a_sixth_of_the_dimensions() {
    let trials = &run("Curse", &[("dimensions", "600")])["trials"];
    let (nearest, farthest) = (column(trials, "nearest"), column(trials, "farthest"));
    // Among n points on a line, the nearest is about 1 / 2n away.
    assert!((nearest[0] - 1.0 / 400.0).abs() < 0.001);
    let last = nearest.len() - 1;
    assert!(
        9.0 < nearest[last]
            && nearest[last] < 10.0
            && 10.0 < farthest[last]
            && farthest[last] < 11.0
    );
}

#[test]
fn noise_takes_the_vote_towards_chance_and_signal_does_not() {
    let trials = &run("Curse", &[])["trials"];
    let (one, all) = (column(trials, "one_tells"), column(trials, "all_tell"));
    // On a line a fifth of the points lie where the classes overlap, and half of those go wrong.
    assert!((one[0] - 0.1).abs() < 0.04 && (all[0] - 0.4).abs() < 0.06);
    assert!(one[one.len() - 1] > 0.38 && all[all.len() - 1] == 0.0);
}
