//! The old way to compare texts: by the words that they share, with rare words counting most.
//! This is known as TF-IDF.

use std::collections::{BTreeMap, BTreeSet};

/// The words of a text, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
}

/// The words that two texts have in common.
pub fn shared(a: &str, b: &str) -> Vec<String> {
    let [a, b] = [a, b].map(|text| words(text).collect::<BTreeSet<_>>());
    a.intersection(&b).cloned().collect()
}

/// A text as a point with one axis for each word. Only the words that it has are kept.
type Bag = BTreeMap<String, f64>;

/// Texts that can be searched by their words.
pub struct WordIndex {
    /// How many of the texts have each word.
    spread: BTreeMap<String, usize>,
    count: usize,
    bags: Vec<Bag>,
}

impl WordIndex {
    pub fn new(texts: &[&str]) -> Self {
        let mut index = Self { spread: BTreeMap::new(), count: texts.len(), bags: Vec::new() };
        for word in texts.iter().flat_map(|text| words(text).collect::<BTreeSet<_>>()) {
            *index.spread.entry(word).or_default() += 1;
        }
        index.bags = texts.iter().map(|text| index.bag(text)).collect();
        index
    }

    /// Up to `k` texts with their cosine to the query, best first. Each shares a word with it.
    pub fn search(&self, query: &str, k: usize) -> Vec<(usize, f64)> {
        let query = self.bag(query);
        let cosine =
            |bag: &Bag| query.iter().filter_map(|(word, x)| Some(x * bag.get(word)?)).sum();
        let mut found: Vec<(usize, f64)> = self.bags.iter().map(cosine).enumerate().collect();
        found.retain(|&(_, cosine)| cosine > 0.0);
        found.sort_by(|a, b| b.1.total_cmp(&a.1));
        found.truncate(k);
        found
    }

    fn bag(&self, text: &str) -> Bag {
        let mut bag = Bag::new();
        for word in words(text) {
            let spread = self.spread.get(&word).copied().unwrap_or(0);
            let rarity = 1.0 + libm::log((1 + self.count) as f64 / (1 + spread) as f64);
            *bag.entry(word).or_default() += rarity;
        }
        let length = bag.values().map(|x| x * x).sum::<f64>().sqrt();
        bag.values_mut().for_each(|x| *x /= length);
        bag
    }
}
