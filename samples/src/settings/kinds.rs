//! The kinds of setting: how each is declared, and how its text is read.

use super::{Kind, Range, Setting};
use std::ops::RangeInclusive;

type Str = &'static str;

/// A whole number in a range.
#[derive(Debug, Clone, Copy)]
pub struct Whole {
    min: usize,
    max: usize,
}

impl Setting<Whole> {
    /// Declares a whole number.
    pub const fn whole(name: Str, default: Str, range: RangeInclusive<usize>, help: Str) -> Self {
        Self::new(name, default, help, Whole { min: *range.start(), max: *range.end() })
    }
}

impl Kind for Whole {
    type Value = usize;

    fn parse(&self, text: &str) -> Option<usize> {
        text.trim().parse().ok().filter(|value| (self.min..=self.max).contains(value))
    }

    fn range(&self) -> Range {
        Range::Whole { min: self.min as u64, max: self.max as u64 }
    }
}

/// A number in a range.
#[derive(Debug, Clone, Copy)]
pub struct Number {
    pub(super) min: f64,
    pub(super) max: f64,
    log: bool,
    zero: bool,
}

impl Number {
    pub(super) const fn within(range: RangeInclusive<f64>) -> Self {
        Self { min: *range.start(), max: *range.end(), log: false, zero: false }
    }
}

impl Setting<Number> {
    /// Declares a number.
    pub const fn number(name: Str, default: Str, range: RangeInclusive<f64>, help: Str) -> Self {
        Self::new(name, default, help, Number::within(range))
    }

    /// Declares a positive number whose slider moves by ratios.
    pub const fn log_number(
        name: Str,
        default: Str,
        range: RangeInclusive<f64>,
        help: Str,
    ) -> Self {
        Self::new(name, default, help, Number { log: true, ..Number::within(range) })
    }

    /// Allows 0 too, which no scale of ratios reaches.
    pub const fn or_zero(self) -> Self {
        Self { kind: Number { zero: true, ..self.kind }, ..self }
    }
}

impl Kind for Number {
    type Value = f64;

    fn parse(&self, text: &str) -> Option<f64> {
        let value: f64 = text.trim().parse().ok()?;
        ((self.min..=self.max).contains(&value) || self.zero && value == 0.0).then_some(value)
    }

    fn range(&self) -> Range {
        let Self { min, max, log, zero } = *self;
        Range::Number { min, max, log, zero }
    }
}

/// One of a few named values.
#[derive(Debug, Clone, Copy)]
pub struct Choice<T: 'static> {
    options: &'static [(Str, T)],
    unlisted: &'static [(Str, T)],
}

impl<T: PartialEq> Setting<Choice<T>> {
    /// The name of one of the options.
    pub fn name_of(&self, value: T) -> Str {
        self.kind.options.iter().find(|option| option.1 == value).expect("it is an option").0
    }
}

impl<T> Setting<Choice<T>> {
    /// Declares a choice, as pairs of name and value.
    pub const fn choice(name: Str, default: Str, options: &'static [(Str, T)], help: Str) -> Self {
        Self::new(name, default, help, Choice { options, unlisted: &[] })
    }

    /// Accepts these names too, without listing them.
    pub const fn or_spelt(mut self, names: &'static [(Str, T)]) -> Self {
        self.kind.unlisted = names;
        self
    }

    /// Every name with its value.
    pub const fn options(&self) -> &'static [(Str, T)] {
        self.kind.options
    }
}

impl<T: Clone + Sync> Kind for Choice<T> {
    type Value = T;

    fn parse(&self, text: &str) -> Option<T> {
        let (_, value) = self
            .options
            .iter()
            .chain(self.unlisted)
            .find(|(name, _)| name.eq_ignore_ascii_case(text))?;
        Some(value.clone())
    }

    fn range(&self) -> Range {
        Range::Choice { options: self.options.iter().map(|option| option.0).collect() }
    }
}

/// On or off.
#[derive(Debug, Clone, Copy)]
pub struct Switch;

impl Setting<Switch> {
    /// Declares a switch. Its flag alone turns it on.
    pub const fn switch(name: Str, default: Str, help: Str) -> Self {
        Self::new(name, default, help, Switch)
    }
}

impl Kind for Switch {
    type Value = bool;

    fn parse(&self, text: &str) -> Option<bool> {
        let options = &[("on", true), ("off", false)];
        Choice { options, unlisted: &[("true", true), ("false", false)] }.parse(text)
    }

    fn range(&self) -> Range {
        Range::Switch
    }
}

/// A point in the plane.
#[derive(Debug, Clone, Copy)]
pub struct Place(pub(super) Number);

impl Setting<Place> {
    /// Declares a point, with both of its coordinates in `range`.
    pub const fn point(name: Str, default: Str, range: RangeInclusive<f64>, help: Str) -> Self {
        Self::new(name, default, help, Place(Number::within(range)))
    }
}

impl Kind for Place {
    type Value = [f64; 2];

    fn parse(&self, text: &str) -> Option<[f64; 2]> {
        // A point may come back in the brackets that a lesson printed it in.
        let inside = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let (x, y) = inside.unwrap_or(text).split_once(',')?;
        Some([self.0.parse(x)?, self.0.parse(y)?])
    }

    fn range(&self) -> Range {
        Range::Point { min: self.0.min, max: self.0.max }
    }
}

/// Points placed by hand; there may be none.
#[derive(Debug, Clone, Copy)]
pub struct Places {
    point: Place,
    most: usize,
}

impl Setting<Places> {
    /// Declares a list of up to `most` points, empty by default.
    pub const fn placed(name: Str, most: usize, range: RangeInclusive<f64>, help: Str) -> Self {
        Self::new(name, "", help, Places { point: Place(Number::within(range)), most })
    }
}

impl Kind for Places {
    type Value = Vec<[f64; 2]>;

    fn parse(&self, text: &str) -> Option<Self::Value> {
        list(text, ';', self.most, |item| self.point.parse(item))
    }

    fn range(&self) -> Range {
        Range::Placed { min: self.point.0.min, max: self.point.0.max, most: self.most }
    }
}

/// The sizes of a network's hidden layers.
#[derive(Debug, Clone, Copy)]
pub struct Sizes {
    most: usize,
    widest: usize,
}

impl Setting<Sizes> {
    /// Declares 1 to `most` layers, of up to `widest` units each.
    pub const fn layers(name: Str, default: Str, most: usize, widest: usize, help: Str) -> Self {
        Self::new(name, default, help, Sizes { most, widest })
    }
}

impl Kind for Sizes {
    type Value = Vec<usize>;

    fn parse(&self, text: &str) -> Option<Vec<usize>> {
        let width = Whole { min: 1, max: self.widest };
        list(text, ',', self.most, |item| width.parse(item)).filter(|layers| !layers.is_empty())
    }

    fn range(&self) -> Range {
        Range::Layers { most: self.most, widest: self.widest }
    }
}

/// Free text.
#[derive(Debug, Clone, Copy)]
pub struct Text {
    longest: usize,
}

impl Setting<Text> {
    /// Declares text of up to `longest` characters.
    pub const fn text(name: Str, default: Str, longest: usize, help: Str) -> Self {
        Self::new(name, default, help, Text { longest })
    }
}

impl Kind for Text {
    type Value = String;

    fn parse(&self, text: &str) -> Option<String> {
        (text.chars().count() <= self.longest).then(|| text.to_owned())
    }

    fn range(&self) -> Range {
        Range::Text { longest: self.longest }
    }
}

/// A column of the user's table; `None` until one is named.
#[derive(Debug, Clone, Copy)]
pub struct Column;

impl Setting<Column> {
    /// Declares a column.
    pub const fn column(name: Str, help: Str) -> Self {
        Self::new(name, "", help, Column)
    }
}

impl Kind for Column {
    type Value = Option<String>;

    fn parse(&self, text: &str) -> Option<Self::Value> {
        let name = Text { longest: 1000 }.parse(text)?;
        Some((!name.is_empty()).then_some(name))
    }

    fn range(&self) -> Range {
        Range::Column
    }
}

/// The step of a run to show, read with [`Run::step`](crate::Run::step).
#[derive(Debug, Clone, Copy)]
pub struct Step;

impl Setting<Step> {
    /// Declares the step that the lab can play. By default it is the last.
    pub const fn step(name: Str, help: Str) -> Self {
        Self::new(name, "last", help, Step)
    }
}

impl Kind for Step {
    type Value = usize;

    fn parse(&self, text: &str) -> Option<usize> {
        if text.eq_ignore_ascii_case("last") { Some(usize::MAX) } else { text.parse().ok() }
    }

    fn range(&self) -> Range {
        Range::Step
    }
}

/// Up to `most` items, all of which must parse.
pub(super) fn list<T>(
    text: &str,
    between: char,
    most: usize,
    parse: impl Fn(&str) -> Option<T>,
) -> Option<Vec<T>> {
    let items = text.split_terminator(between).take(most + 1);
    items.map(parse).collect::<Option<Vec<T>>>().filter(|items| items.len() <= most)
}
