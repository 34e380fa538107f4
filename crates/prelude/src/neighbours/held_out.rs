//! Asking a model about its own rows, each hidden from the vote on itself.

use super::poll::{Bloc, Poll};
use super::vote::{Average, Count, Vote};
use super::{KnnClassifier, KnnModel, KnnRegressor, check_k, sites::Sites};
use crate::{Prediction, Repeats, Result, labels::Target};
use search::Neighbour;

impl KnnClassifier {
    /// What the other rows say of each remembered row, from one search.
    pub fn predict_held_out(&self, repeats: Repeats) -> Result<Vec<Prediction>> {
        self.held_out(repeats, Vote::prediction)
    }
}

impl KnnRegressor {
    /// What the other rows say of each remembered row, from one search.
    pub fn regress_held_out(&self, repeats: Repeats) -> Result<Vec<f64>> {
        self.held_out(repeats, Average::value)
    }
}

impl KnnModel {
    fn held_out<C: Count, T: Clone>(&self, repeats: Repeats, read: fn(&C) -> T) -> Result<Vec<T>> {
        let (sites, k) = (&self.sites, self.settings.k);
        check_k(k, sites.fewest_left(repeats))?;
        let (mut answers, mut blocs) = (vec![None; self.targets().rows()], Vec::new());
        let mut answer_site = |site: usize, others: &[Neighbour]| {
            for (copies, voters) in sites.held_out_at(site, repeats, others) {
                blocs.clear();
                blocs.extend(voters);
                let mut count = C::default();
                Poll::new(&mut blocs, self.settings).widen(k, &mut count);
                copies.iter().for_each(|&row| answers[row] = Some(read(&count)));
            }
        };
        if sites.count() == 1 {
            answer_site(0, &[]);
        } else {
            let mut numbers = 0..;
            for batch in sites.search(None, k)? {
                batch.iter().zip(&mut numbers).for_each(|(others, site)| answer_site(site, others));
            }
        }
        Ok(answers.into_iter().flatten().collect())
    }
}

impl Sites {
    /// The rows at a site, in runs that also share a target.
    fn copies_at(&self, site: usize) -> impl Iterator<Item = &[usize]> {
        self.rows_at(site).chunk_by(|&a, &b| self.targets.of(a) == self.targets.of(b))
    }

    /// The fewest rows that are ever left to vote.
    pub fn fewest_left(&self, repeats: Repeats) -> usize {
        let copies = (0..self.count()).flat_map(|site| self.copies_at(site));
        self.targets.rows() - copies.map(|copies| hidden(copies, repeats)).max().unwrap_or(1)
    }

    /// Each run of copies at a site, and the blocs that vote on it. A row is left out by its number,
    /// not by its distance, so the rest of its own site comes first, then the `others` found.
    pub fn held_out_at(
        &self,
        site: usize,
        repeats: Repeats,
        others: &[Neighbour],
    ) -> impl Iterator<Item = (&[usize], impl Iterator<Item = Bloc>)> {
        self.copies_at(site).map(move |copies| {
            let (truth, hidden) = (self.targets.of(copies[0]), hidden(copies, repeats));
            let own = self.blocs_at(Neighbour { row: site, distance: 0.0 });
            let own = own.filter_map(move |bloc| bloc.without(truth, hidden));
            (copies, own.chain(self.blocs(others)))
        })
    }
}

/// How many of a run of copies are hidden while one of them is asked about.
fn hidden(copies: &[usize], repeats: Repeats) -> usize {
    if repeats == Repeats::Together { copies.len() } else { 1 }
}

impl Bloc {
    /// This bloc once `rows` rows with the target `truth` have left it, if any rows remain.
    fn without(mut self, truth: Target, rows: usize) -> Option<Self> {
        if self.target.class == truth.class {
            self.rows -= rows;
            self.target.value += (self.target.value - truth.value) * rows as f64 / self.rows as f64;
        }
        (self.rows > 0).then_some(self)
    }
}
