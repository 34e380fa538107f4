//! Our answers on real tables against scikit-learn's, which `fixtures/make_answers.py` recorded.

use crate::assert_close;
use prelude::*;
use serde::de::DeserializeOwned;

const SHOWN: usize = 12;

struct Table {
    name: &'static str,
    train: Points,
    labels: Labels,
    test: Points,
    truths: Labels,
    answers: serde_json::Value,
}

fn tables() -> impl Iterator<Item = Table> {
    ["iris", "wine", "breast_cancer", "digits"].into_iter().map(|name| {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures");
        let read = |file: String| std::fs::read_to_string(format!("{folder}/{file}")).unwrap();
        let text = read(format!("{name}.csv"));
        let (rows, labels): (Vec<_>, Vec<_>) =
            text.lines().skip(1).map(|line| line.rsplit_once(',').unwrap()).unzip();
        let numbers = |row: &&str| row.split(',').map(|cell| cell.parse().unwrap()).collect();
        let points =
            Points::from_rows(&rows.iter().map(numbers).collect::<Vec<Vec<f64>>>()).unwrap();
        let labels = Labels::new(labels);
        let (test, train): (Vec<usize>, Vec<usize>) = (0..rows.len()).partition(|row| row % 3 == 0);
        let points = Scaling::Standard.fit(&points.select(&train)).apply(&points).unwrap();
        println!("{name}");
        Table {
            name,
            train: points.select(&train),
            labels: labels.select(&train),
            test: points.select(&test),
            truths: labels.select(&test),
            answers: serde_json::from_str(&read(format!("answers/{name}.json"))).unwrap(),
        }
    })
}

impl Table {
    fn answer<T: DeserializeOwned>(&self, key: &str) -> T {
        serde_json::from_value(self.answers[key].clone()).unwrap()
    }

    fn classes(&self, model: &dyn Classifier) -> Vec<usize> {
        model.predict(&self.test).unwrap().iter().map(|answer| answer.class).collect()
    }

    fn errors(&self, classes: Vec<usize>) -> usize {
        self.truths.ids().iter().copied().zip(classes).collect::<Confusion>().errors()
    }

    #[track_caller]
    fn check_shares(&self, model: &dyn Classifier, key: &str, tolerance: f64) {
        for (ours, theirs) in
            model.predict(&self.test).unwrap().iter().zip(self.answer::<Vec<Vec<f64>>>(key))
        {
            let ours: Vec<f64> = (0..theirs.len()).map(|class| ours.share(class)).collect();
            assert_close(&ours, &theirs, tolerance);
        }
    }
}

fn columns(points: &Points, rows: usize, span: std::ops::Range<usize>) -> Points {
    let rows: Vec<Vec<f64>> =
        points.iter().take(rows).map(|row| row[span.clone()].to_vec()).collect();
    Points::from_rows(&rows).unwrap()
}

#[test]
fn neighbours_give_the_same_shares() -> Result<()> {
    for table in tables() {
        for metric in [Metric::Euclidean, Metric::Manhattan, Metric::Cosine] {
            for weights in [Weights::Uniform, Weights::Distance] {
                // Iris is measured to a millimetre, so its distances tie, and scikit-learn leaves
                // ties to the order of the rows.
                if table.name != "iris" || metric == Metric::Cosine {
                    let model = Knn { metric, weights, ..Knn::default() }
                        .fit(&table.train, &table.labels)?;
                    table.check_shares(
                        &model,
                        &format!("knn_{metric:?}_{weights:?}").to_lowercase(),
                        1e-9,
                    );
                }
            }
        }
        let curve = Knn::default().leave_one_out(
            &table.train,
            &table.labels.clone().into(),
            1,
            Repeats::Apart,
        )?;
        assert_eq!(curve.errors(1), table.answer::<usize>("leave_one_out_errors"));
    }
    Ok(())
}

#[test]
fn centroid_perceptron_and_logistic_agree() -> Result<()> {
    for table in tables() {
        let Table { train, labels, .. } = &table;
        assert_eq!(
            table.classes(&Centroid::default().fit(train, labels)?),
            table.answer::<Vec<usize>>("centroid")
        );

        let perceptron = Perceptron { epochs: 5, rate: 1.0, shuffle: None }.fit(train, labels)?;
        assert_eq!(perceptron.biases(), table.answer::<Vec<f64>>("perceptron_biases"));
        assert_eq!(table.classes(&perceptron), table.answer::<Vec<usize>>("perceptron"));

        let logistic = Logistic::default().fit(train, labels)?;
        assert_eq!(table.classes(&logistic), table.answer::<Vec<usize>>("logistic"));
        table.check_shares(&logistic, "logistic_shares", 1e-3);
    }
    Ok(())
}

#[test]
fn regressors_agree() -> Result<()> {
    for table in tables() {
        let last = table.train.width() - 1;
        let (x, test) =
            (columns(&table.train, usize::MAX, 0..last), columns(&table.test, SHOWN, 0..last));
        let y: Vec<f64> = table.train.iter().map(|row| row[last]).collect();
        let check = |model: &dyn Regressor, test: &Points, key: &str| {
            assert_close(&model.regress(test).unwrap(), &table.answer::<Vec<f64>>(key), 1e-8);
        };
        check(&Ridge::LEAST_SQUARES.fit(&x, &y)?, &test, "least_squares");
        check(&Ridge { lambda: Some(0.1), seed: 0 }.fit(&x, &y)?, &test, "ridge");
        if table.name != "iris" {
            let knn = Knn { weights: Weights::Distance, ..Knn::default() };
            check(&knn.fit_values(&x, &y)?, &test, "knn_values");
        }

        let two = columns(&x, usize::MAX, 1..3);
        let terms = Polynomial { degree: 3 }.fit(&two)?;
        let cubic = Ridge { lambda: Some(0.01), seed: 0 }.fit(&terms.apply(&two)?, &y)?;
        check(&cubic, &terms.apply(&columns(&test, SHOWN, 1..3))?, "cubic_ridge");

        let ours = Lasso { lambda: Some(0.02), seed: 0 }.fit(&x, &y)?.weights;
        let theirs: Vec<f64> = table.answer("lasso_weights");
        assert_close(&ours, &theirs, 1e-6);
        assert!(ours.iter().zip(theirs).all(|(&ours, theirs)| (ours == 0.0) == (theirs == 0.0)));
    }
    Ok(())
}

#[test]
fn kmeans_and_principal_axes_agree() -> Result<()> {
    for table in tables() {
        let start = Start::Given(table.train.select(&[0, 1, 2, 3]));
        let clusters = KMeans { k: 4, start, ..KMeans::default() }.fit(&table.train)?;
        assert_eq!(clusters.sizes(), table.answer::<Vec<usize>>("kmeans_sizes"));
        assert_close(&[clusters.inertia], &[table.answer("kmeans_inertia")], 1e-10);

        let best = KMeans { k: 3, restarts: 20, ..KMeans::default() }.fit(&table.train)?;
        assert_close(&[best.inertia], &[table.answer("best_inertia")], 0.01);

        let shares = PrincipalAxes::fit(&table.train, 2)?.shares;
        assert_close(&shares, &table.answer::<Vec<f64>>("principal_shares"), 1e-7);
    }
    Ok(())
}

#[test]
fn prototypes_summarise_each_class_as_well() -> Result<()> {
    for table in tables() {
        let model = Prototypes { per_class: 2, ..Prototypes::default() }
            .fit(&table.train, &table.labels)?;
        let kept = model.points();
        let squared = |(row, &class): (std::borrow::Cow<[f64]>, &usize)| {
            let to = |prototype| Metric::Euclidean.distance(&row, &kept.row(prototype));
            to(2 * class).min(to(2 * class + 1)).powi(2)
        };
        let inertia: f64 = table.train.iter().zip(table.labels.ids()).map(squared).sum();
        // Theirs is the best of fifty starts, and ours of three.
        assert_close(&[inertia], &[table.answer("inertia_within_classes")], 0.06);
    }
    Ok(())
}

/// scikit-learn has no LVQ, and its networks start from other weights, so errors are compared.
#[test]
fn networks_and_lvq_are_about_as_accurate() -> Result<()> {
    for table in tables() {
        let Table { train, labels, .. } = &table;
        let allowed = table.errors(table.answer("network")) + 2 + table.test.rows() / 100;
        let network = Network { epochs: 30, ..Network::default() }.fit(train, labels)?;
        assert!(table.errors(table.classes(&network)) <= allowed);
        let lvq = Lvq::default().fit(train, labels)?;
        let (ours, theirs) =
            (table.errors(table.classes(&lvq)), table.errors(table.answer("centroid")));
        assert!(ours <= theirs + 2, "{ours} errors against {theirs}");
    }
    Ok(())
}
