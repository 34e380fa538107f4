//! One seed is an example. Counting over many is the evidence.

use crate::{Cache, Data, Lesson, Outcome, Run, Settings};
use anyhow::Result;
use rayon::prelude::*;
use report::number::count;

impl Lesson {
    /// The report for the seed in `settings`, with a count of how often each of its claims held on
    /// `seeds` seeds, from that one up. `tick` is called as each seed is done.
    pub fn census(
        &self,
        settings: &Settings,
        data: Option<&Data>,
        seeds: usize,
        tick: &(dyn Fn() + Sync),
    ) -> Result<Outcome> {
        // Work that does not read the seed is shared through the cache.
        let cache = Cache::default();
        let mut outcome = self.run(settings, data, &cache)?;
        let report = &mut outcome.report;
        tick();
        let others: Vec<_> = (1..seeds)
            .into_par_iter()
            .map(|offset| {
                let settings = settings.with_seed(settings.seed().wrapping_add(offset as u64));
                let result = (self.run)(&Run::new(&settings, data, &cache, false));
                tick();
                (settings.seed(), result.map(|report| report.claims))
            })
            .collect();

        let checked = || others.iter().filter_map(|(_, claims)| claims.as_ref().ok()).flatten();
        for claim in &mut report.claims {
            let held = checked().filter(|other| other.holds && other.text == claim.text).count();
            claim.held = Some(held + usize::from(claim.holds));
        }
        report.seeds = Some(seeds);

        let mut failed = others.iter().filter_map(|(seed, run)| Some((seed, run.as_ref().err()?)));
        if let Some((seed, error)) = failed.next() {
            report.warning(format!(
                "The run stopped early on {}, where no claim counts as held. Seed {seed}: {error}",
                count(1 + failed.count(), "seed")
            ));
        }
        Ok(outcome)
    }
}
