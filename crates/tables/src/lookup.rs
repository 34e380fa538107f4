//! Finding a column, a sheet or a category by its name.

use crate::words::{folded, spelling};
use foldhash::{HashMap, HashMapExt};

/// Finds a piece of text among names: as spelt, or else in any letter case if only one name fits.
pub(crate) struct Lookup {
    exact: HashMap<String, usize>,
    any_case: HashMap<String, Option<usize>>,
}

impl Lookup {
    pub fn new<'a>(names: impl IntoIterator<Item = &'a String>) -> Self {
        let (mut exact, mut any_case) = (HashMap::new(), HashMap::new());
        for (index, name) in names.into_iter().enumerate() {
            exact.entry(spelling(name).into_owned()).or_insert(index);
            any_case.entry(folded(name)).and_modify(|only| *only = None).or_insert(Some(index));
        }
        Self { exact, any_case }
    }

    pub fn find(&self, text: &str) -> Option<usize> {
        self.exact.get(&*spelling(text)).copied().or_else(|| *self.any_case.get(&folded(text))?)
    }
}
