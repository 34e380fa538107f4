//! The model file, which `docs/model-file.md` describes: a line that gives the version, the sizes
//! and a checksum; a line of JSON; then any points that the model keeps, as raw numbers.

use crate::error::{Error, Result, refuse};
use crate::fitted::{About, Fitted};
use crate::model::{Learned, Model, Weighted};
use bytemuck::Pod;
use prelude::search::with_values;
use prelude::{Knn, Points, PolynomialTerms, Targets, Values};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

use std::io::{self, Read, Write};
use tables::Recipe;

/// The version of the files that this release writes. It reads this one and all before it.
const FORMAT_VERSION: u64 = 1;
const MAGIC: &str = "nearest-model ";
/// The first line is never longer than this.
pub(crate) const HEAD: usize = 100;

/// The line of JSON.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents<'a> {
    about: Cow<'a, About>,
    recipe: Cow<'a, Recipe>,
    terms: Cow<'a, Option<PolynomialTerms>>,
    model: Saved<'a>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Saved<'a> {
    /// The points follow the JSON, each as wide as the recipe makes them.
    Points {
        settings: Knn,
        numbers: Numbers,
        targets: Cow<'a, Targets>,
    },
    Weights(Cow<'a, Weighted>),
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Numbers {
    F64,
    F32,
    U8,
}

/// Also true of a model whose first word is damaged or cut, so that it gets a model's error.
pub(crate) fn is_model(head: &[u8]) -> bool {
    let json = b"{\"about\":{\"kind\":";
    head.starts_with(MAGIC.as_bytes())
        || (!head.is_empty() && MAGIC.as_bytes().starts_with(head))
        || head.windows(json.len()).any(|window| window == json)
}

impl Fitted {
    /// Writes the model file.
    pub fn save(&self, mut out: impl Write) -> io::Result<()> {
        let points = self.model.neighbours().map(|model| model.points());
        let kept = |model: &'_ prelude::KnnModel| {
            let numbers = match model.index().points().values() {
                Values::F64(_) => Numbers::F64,
                Values::F32(_) => Numbers::F32,
                Values::U8(_) => Numbers::U8,
            };
            (model.settings(), numbers)
        };
        let model = match &self.model.learned {
            Learned::Voters(model) => Saved::points(kept(model), model.targets()),
            Learned::Averaged(model) => Saved::points(kept(model), model.targets()),
            Learned::Weights(weights) => Saved::Weights(Cow::Borrowed(weights)),
        };
        let (about, recipe) = (Cow::Borrowed(&self.about), Cow::Borrowed(&self.recipe));
        let terms = Cow::Borrowed(&self.model.terms);
        let mut json = serde_json::to_vec(&Contents { about, recipe, terms, model })?;
        json.push(b'\n');
        let raw = match &points {
            Some(points) => with_values!(points.values(), all => little_endian(all)),
            None => Cow::Borrowed(&[][..]),
        };
        out.write_all(
            first_line(json.len() as u64, raw.len() as u64, checksum(&json, &raw)).as_bytes(),
        )?;
        out.write_all(&json)?;
        out.write_all(&raw)
    }

    /// Reads a model file that is already in memory. The name is for messages.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self> {
        read(name, bytes, bytes.len() as u64)
    }
}

impl<'a> Saved<'a> {
    fn points((settings, numbers): (Knn, Numbers), targets: &'a Targets) -> Self {
        Self::Points { settings, numbers, targets: Cow::Borrowed(targets) }
    }
}

fn first_line(json: u64, raw: u64, checksum: u32) -> String {
    format!("{MAGIC}{FORMAT_VERSION} {json} {raw} {checksum:08x}\n")
}

fn checksum(json: &[u8], raw: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(json);
    hasher.update(raw);
    hasher.finalize()
}

/// Reads a model from `size` bytes. Nothing is allocated that they do not account for.
pub(crate) fn read(name: &str, input: impl Read, size: u64) -> Result<Fitted> {
    const AGAIN: &str = "Copy it again, or fit the model again.";
    let changed = |why: String| {
        Error::Refused(format!(
            "{name}: this model file has been edited or damaged ({why}). {AGAIN}"
        ))
    };
    let mut input = io::BufReader::new(input);
    let mut line = Vec::new();
    io::BufRead::read_until(&mut input.by_ref().take(HEAD as u64), b'\n', &mut line)
        .map_err(|cause| changed(cause.to_string()))?;
    let line = String::from_utf8_lossy(&line);
    let words: Vec<&str> =
        line.strip_prefix(MAGIC).unwrap_or("").split_ascii_whitespace().collect();
    let number = |at: usize| words.get(at).and_then(|word| word.parse::<u64>().ok());
    if let Some(version) = number(0).filter(|&version| version > FORMAT_VERSION) {
        refuse!(
            "{name}: this model file is version {version}, from a newer release of nearest. This \
             release reads up to version {FORMAT_VERSION}. Update nearest, or fit the model again."
        );
    } else if !line.ends_with('\n') && size < HEAD as u64 {
        refuse!("{name}: this model file is cut short in its first line. {AGAIN}");
    }
    let sum = words.get(3).and_then(|word| u32::from_str_radix(word, 16).ok());
    let sizes = number(1).zip(number(2)).zip(sum);
    let Some(((json, raw), sum)) =
        sizes.filter(|&((json, raw), sum)| first_line(json, raw, sum) == line)
    else {
        return Err(changed("its first line is not as it was written".into()));
    };
    let whole = json.saturating_add(raw).saturating_add(line.len() as u64);
    if size < whole {
        refuse!(
            "{name}: this model file is cut short or edited: it has {size} of its {whole} bytes. {AGAIN}"
        );
    } else if size > whole {
        return Err(changed(format!("it has {size} bytes, but was written with {whole}")));
    }
    decode(input, json as usize, raw as usize, sum).map_err(|why| changed(why.to_string()))
}

type Damage = Box<dyn std::error::Error>;

fn decode(
    mut input: impl Read,
    json: usize,
    raw: usize,
    sum: u32,
) -> std::result::Result<Fitted, Damage> {
    let json: Vec<u8> = numbers(&mut input, json)?;
    // The JSON says which type the numbers have, so it is parsed first but trusted last.
    let contents = serde_json::from_slice::<Contents>(&json);
    let values: Values = match contents.as_ref().map(|contents| &contents.model) {
        Ok(Saved::Points { numbers: Numbers::F64, .. }) => numbers::<f64>(&mut input, raw)?.into(),
        Ok(Saved::Points { numbers: Numbers::F32, .. }) => numbers::<f32>(&mut input, raw)?.into(),
        _ => numbers::<u8>(&mut input, raw)?.into(),
    };
    if with_values!(&values, all => checksum(&json, &little_endian(all))) != sum {
        return Err("its checksum does not match".into());
    }
    let Contents { about, recipe, terms, model } = contents?;
    let width = recipe.width();
    let learned = match model {
        Saved::Points { settings, targets, .. } if terms.is_none() => {
            let points = Points::new(values, width)?;
            match &*targets {
                Targets::Classes(labels) => Learned::Voters(settings.fit(&points, labels)?),
                Targets::Values(values) => Learned::Averaged(settings.fit_values(&points, values)?),
            }
        }
        Saved::Weights(weights) if raw == 0 => Learned::Weights(weights.into_owned()),
        _ => return Err("it has both points and weights".into()),
    };
    let model = Model { terms: terms.into_owned(), learned };
    if model.neighbours().is_none() {
        // Asking once shows that the recipe, the terms and the weights fit together.
        match model.answer(&Points::new(vec![0.0; width], width)?) {
            // A polynomial may overflow this far from its data, and still be sound.
            Ok(_)
            | Err(Error::Model(prelude::Error::Search(prelude::search::Error::NotFinite {
                ..
            }))) => {}
            Err(error) => return Err(error.into()),
        }
    }
    Ok(Fitted { about: about.into_owned(), recipe: recipe.into_owned(), model, from_file: true })
}

/// Reads `bytes` bytes of little-endian numbers straight into their final place.
fn numbers<T: Pod>(input: &mut impl Read, bytes: usize) -> std::result::Result<Vec<T>, Damage> {
    let mut values = bytemuck::try_zeroed_vec(bytes / size_of::<T>())
        .map_err(|()| "it is too large for memory")?;
    input.read_exact(bytemuck::cast_slice_mut(&mut values))?;
    if cfg!(target_endian = "big") {
        values.iter_mut().for_each(|value| bytemuck::bytes_of_mut(value).reverse());
    }
    Ok(values)
}

fn little_endian<T: Pod>(values: &[T]) -> Cow<'_, [u8]> {
    let mut bytes = Cow::Borrowed(bytemuck::cast_slice(values));
    if cfg!(target_endian = "big") {
        bytes.to_mut().chunks_mut(size_of::<T>()).for_each(<[u8]>::reverse);
    }
    bytes
}
