//! A report for programs.

use serde_json::{Map, Value, json};

use crate::Report;

impl Report {
    /// One object: `title`, the named fields, `claims`, and the body as `blocks`.
    pub fn to_json(&self) -> Value {
        let mut object = Map::from_iter([("title".into(), json!(self.title))]);
        object.extend(self.fields.clone());
        object.insert("claims".into(), json!(self.claims));
        if let Some(seeds) = self.seeds {
            object.insert("seeds".into(), json!(seeds));
        }
        if !self.does_not_show.is_empty() {
            object.insert("does_not_show".into(), json!(self.does_not_show));
        }
        if let Some(next) = &self.next {
            object.insert("next".into(), json!(next));
        }
        object.insert("blocks".into(), json!(self.blocks));
        Value::Object(object)
    }
}
