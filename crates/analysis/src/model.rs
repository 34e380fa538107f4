//! Any fitted model, behind one way to ask it.

use crate::error::{Error, Result, refuse};
use prelude::{Classifier, KnnClassifier, KnnModel, KnnRegressor, LinearModel, NetworkClassifier};
use prelude::{NetworkRegressor, PerceptronModel, Points, PolynomialTerms, Prediction};
use prelude::{Regressor, Repeats, search};
use serde::{Deserialize, Serialize};

/// About how many numbers one block of queries, or of their answers, may hold.
const BLOCK: usize = 1 << 22;

pub(crate) struct Model {
    /// The powers and products that a linear model takes in place of the columns.
    pub terms: Option<PolynomialTerms>,
    pub learned: Learned,
}

pub(crate) enum Learned {
    /// Rows, centroids or prototypes that vote.
    Voters(KnnClassifier),
    /// Rows whose values are averaged.
    Averaged(KnnRegressor),
    Weights(Weighted),
}

/// The models that keep weights rather than points. The model file holds these as they are.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Weighted {
    Perceptron(PerceptronModel),
    Linear(LinearModel),
    /// A network, or logistic regression, which is one with no hidden layer.
    ClassNetwork(NetworkClassifier),
    ValueNetwork(NetworkRegressor),
}

/// What a model said of some rows.
pub(crate) enum Answers {
    Classes(Vec<Prediction>),
    Values(Vec<f64>),
}

/// One row's answer, without its shares. The part that the task does not use is 0.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Verdict {
    pub class: usize,
    pub value: f64,
    pub level: bool,
}

impl Answers {
    pub fn verdicts(&self) -> Vec<Verdict> {
        match self {
            Self::Classes(answers) => answers
                .iter()
                .map(|it| Verdict { class: it.class, value: 0.0, level: it.level })
                .collect(),
            Self::Values(values) => {
                values.iter().map(|&value| Verdict { value, ..Verdict::default() }).collect()
            }
        }
    }
}

enum Asked<'a> {
    Classifier(&'a dyn Classifier),
    Regressor(&'a dyn Regressor),
}

impl Model {
    fn asked(&self) -> Asked<'_> {
        match &self.learned {
            Learned::Voters(model) => Asked::Classifier(model),
            Learned::Averaged(model) => Asked::Regressor(model),
            Learned::Weights(Weighted::Perceptron(model)) => Asked::Classifier(model),
            Learned::Weights(Weighted::Linear(model)) => Asked::Regressor(model),
            Learned::Weights(Weighted::ClassNetwork(model)) => Asked::Classifier(model),
            Learned::Weights(Weighted::ValueNetwork(model)) => Asked::Regressor(model),
        }
    }

    /// The names of its classes, unless it answers with numbers.
    pub fn classes(&self) -> Option<&[String]> {
        match self.asked() {
            Asked::Classifier(model) => Some(model.classes()),
            Asked::Regressor(_) => None,
        }
    }

    /// The points that it keeps, if it answers by distance.
    pub fn neighbours(&self) -> Option<&KnnModel> {
        match &self.learned {
            Learned::Voters(model) => Some(model),
            Learned::Averaged(model) => Some(model),
            Learned::Weights(_) => None,
        }
    }

    pub fn numbers_kept(&self) -> usize {
        match self.asked() {
            Asked::Classifier(model) => model.numbers_kept(),
            Asked::Regressor(model) => model.numbers_kept(),
        }
    }

    /// How many rows of `width` to ask about at once, so that memory stays bounded.
    pub fn block(&self, width: usize) -> usize {
        let classes = self.classes().map_or(1, <[String]>::len);
        let shares = self.neighbours().map_or(classes, |model| model.settings().k.min(classes));
        let width = if self.terms.is_some() { self.numbers_kept() } else { width };
        (BLOCK / (width + 2 * shares + 16)).max(1)
    }

    pub fn answer(&self, points: &Points) -> Result<Answers> {
        let terms = self.terms.as_ref().map(|terms| terms.apply(points)).transpose()?;
        let points = terms.as_ref().unwrap_or(points);
        let (overflow, answers) = match self.asked() {
            Asked::Classifier(model) => {
                let answers = model.predict(points)?;
                let lost = |answer: &Prediction| answer.shares.iter().any(|it| it.1.is_nan());
                (answers.iter().position(lost), Answers::Classes(answers))
            }
            Asked::Regressor(model) => {
                let answers = model.regress(points)?;
                let lost = |answer: &f64| answer.is_nan() || answer.abs() > Points::LARGEST;
                (answers.iter().position(lost), Answers::Values(answers))
            }
        };
        let too_large = |row| search::Error::NotFinite { row, column: 0, value: f64::INFINITY };
        overflow.map_or(Ok(answers), |row| Err(Error::from(too_large(row))))
    }

    /// The answer for each point, which are these `rows` of `table`. Shares are dropped block by
    /// block, since a thousand classes make them far larger than the points.
    pub fn verdicts(
        &self,
        points: &Points,
        table: &tables::Table,
        rows: &[usize],
    ) -> Result<Vec<Verdict>> {
        let (block, mut verdicts) = (self.block(0), Vec::with_capacity(rows.len()));
        for (rows, first) in rows.chunks(block).zip((0..).step_by(block)) {
            let part = match rows.len() == points.rows() {
                true => points.clone(),
                false => points.select(&Vec::from_iter(first..first + rows.len())),
            };
            verdicts.extend(self.answer(&part).map_err(|it| it.among(table, rows))?.verdicts());
        }
        Ok(verdicts)
    }

    /// What k-NN's other rows say of each of its rows. Other models have no such short cut.
    pub fn held_out(&self, repeats: Repeats) -> Result<Vec<Verdict>> {
        let answers = match &self.learned {
            Learned::Voters(model) => Answers::Classes(model.predict_held_out(repeats)?),
            Learned::Averaged(model) => Answers::Values(model.regress_held_out(repeats)?),
            Learned::Weights(_) => refuse!("only k-NN can leave its own rows out."),
        };
        Ok(answers.verdicts())
    }
}
