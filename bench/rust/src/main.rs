//! `bench JOB WHO K`, in a data set's folder: runs one contestant and prints its time as JSON.

mod ours;
mod peers;

use std::{fs::File, io::BufReader, time::Instant};

/// An array's values and its width.
fn load<T: npyz::Deserialize>(name: &str) -> (Vec<T>, usize) {
    let file = File::open(format!("{name}.npy")).expect("bench/data.py makes this file");
    let array = npyz::NpyFile::new(BufReader::with_capacity(1 << 16, file)).expect("an .npy file");
    let width = array.shape().get(1).map_or(1, |&width| width as usize);
    (array.into_vec().expect("numbers of the usual type"), width)
}

fn save(name: &str, rows: Vec<Vec<u32>>) {
    npyz::to_file_1d(format!("{name}.npy"), rows.concat()).expect("the folder can be written");
}

fn timed<T>(job: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = job();
    (start.elapsed().as_secs_f64(), result)
}

fn main() -> prelude::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [job, who, k] = &arguments[..] else { panic!("usage: bench JOB WHO K") };
    let k = k.parse().expect("K is a whole number");
    let fields = match (job.as_str(), who.as_str()) {
        ("single", "ours") => ours::single(k)?,
        ("approximate", "ours") => ours::approximate(k)?,
        ("network", "ours") => ours::network()?,
        ("search" | "single", "kiddo") => peers::kiddo(k, job == "single"),
        (job, method) if let Some(queries) = job.strip_prefix("index-") => {
            ours::index(method, k, queries.parse().expect("a number of queries"))?
        }
        ("search", "linfa") => peers::linfa_search(k),
        ("kmeans", "linfa") => peers::linfa_kmeans(k),
        _ => panic!("{who} has no job called {job}"),
    };
    let fields: Vec<_> = fields.iter().map(|(name, value)| format!("{name:?}: {value}")).collect();
    println!("{{{}}}", fields.join(", "));
    Ok(())
}

/// Named measurements.
type Fields = Vec<(&'static str, f64)>;
