//! A model's weights, read one tensor at a time so that the file is never in memory twice.

use crate::{Error, Result};
use candle_core::{DType, Device, Tensor};
use safetensors::tensor::Metadata;
use std::{
    cell::RefCell,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

/// An open safetensors file: the length of a JSON header, the header, then the numbers.
pub struct Weights {
    path: PathBuf,
    file: File,
    header: Metadata,
    start: u64,
    /// Kept between tensors, since touching fresh memory costs more than reading the file.
    buffer: RefCell<Vec<u8>>,
}

impl Weights {
    /// What the file is called in a model's folder.
    pub const FILE: &str = "model.safetensors";

    pub fn open(path: &Path) -> Result<Self> {
        let damaged =
            || Error::model(path, "it is damaged or cut short; delete it and get it again");
        let mut file = File::open(path).map_err(Error::file(path))?;
        let size = file.metadata().map_err(Error::file(path))?.len();
        let mut length = [0; 8];
        file.read_exact(&mut length).map_err(|_| damaged())?;
        let length = u64::from_le_bytes(length);
        let text = io::BufReader::new((&file).take(length));
        let header: Metadata = serde_json::from_reader(text).map_err(|_| damaged())?;
        let start = length.saturating_add(8);
        if start.checked_add(header.data_len() as u64) != Some(size) {
            return Err(damaged());
        }
        Ok(Self { path: path.into(), file, header, start, buffer: RefCell::default() })
    }

    /// A tensor in single precision.
    pub fn get(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        Ok(self.stored(name, shape)?.to_dtype(DType::F32)?)
    }

    /// A tensor in the precision that it was saved in.
    pub fn stored(&self, name: &str, shape: &[usize]) -> Result<Tensor> {
        let Some(info) = self.header.info(name).filter(|info| info.shape == shape) else {
            let why = format!("it has no tensor {name} of shape {shape:?}");
            return Err(Error::model(&self.path, why));
        };
        let (from, to) = info.data_offsets;
        let mut bytes = self.buffer.borrow_mut();
        bytes.resize(to - from, 0);
        let mut file = &self.file;
        file.seek(SeekFrom::Start(self.start + from as u64))
            .and_then(|_| file.read_exact(&mut bytes))
            .map_err(Error::file(&self.path))?;
        Ok(Tensor::from_raw_buffer(&bytes, info.dtype.try_into()?, shape, &Device::Cpu)?)
    }
}
