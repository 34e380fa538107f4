//! Pictures on disk: finding them in a folder, and reading one as a viewer would show it.

use crate::{Error, Result};
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Rgb, RgbImage,
};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// The most pixels along a side.
const LONGEST_SIDE: u32 = 65_535;
/// The most bytes in a decoded picture: over 250 megapixels.
const MOST_BYTES: u64 = 1 << 30;
/// The most folders within folders. It also ends a loop of links.
const DEEPEST: usize = 32;

/// The endings of picture files. Those from `avif` on cannot be read: they are listed so that such
/// a picture is an error, not a row that is quietly missing.
const ENDINGS: &str = "bmp gif jfif jpe jpeg jpg png tif tiff webp avif heic heif jxl";

/// The pictures in a folder and its sub-folders.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Album {
    /// The folder.
    pub folder: PathBuf,
    /// The pictures' paths within it, sorted.
    pub pictures: Vec<PathBuf>,
    /// The files that are not pictures, hidden ones aside.
    pub others: Vec<PathBuf>,
}

impl Album {
    /// Whether `path` is a folder, or is named like a picture.
    pub fn is_at(path: &Path) -> bool {
        path.is_dir() || is_picture(path)
    }

    /// Lists a folder, which must hold a picture. One picture makes an album by itself.
    pub fn open(folder: &Path) -> Result<Self> {
        if folder.is_file() && is_picture(folder) {
            let pictures = folder.file_name().map(PathBuf::from).into_iter().collect();
            return Ok(Self { folder: folder.with_file_name(""), pictures, others: Vec::new() });
        }
        let mut album = Self { folder: folder.into(), ..Self::default() };
        album.add(Path::new(""))?;
        if album.pictures.is_empty() {
            return Err(Error::NoPictures(folder.into()));
        }
        Ok(album)
    }

    fn add(&mut self, within: &Path) -> Result<()> {
        let folder = self.folder.join(within);
        if within.iter().count() > DEEPEST {
            let why = io::Error::other(format!("it is over {DEEPEST} folders deep"));
            return Err(Error::File { path: folder, why });
        }
        let names = fs::read_dir(&folder).and_then(|all| all.map(|e| Ok(e?.file_name())).collect());
        let mut names: Vec<_> = names.map_err(Error::file(&folder))?;
        names.retain(|name| !name.as_encoded_bytes().starts_with(b"."));
        names.sort();
        for name in names {
            let path = within.join(name);
            if self.folder.join(&path).is_dir() {
                self.add(&path)?;
            } else if is_picture(&path) {
                self.pictures.push(path);
            } else {
                self.others.push(path);
            }
        }
        Ok(())
    }

    /// Reads one of the pictures.
    pub fn read(&self, row: usize) -> Result<RgbImage> {
        read_picture(&self.folder.join(&self.pictures[row]))
    }

    /// The sub-folder that each picture is in, which is how pictures are usually labelled. It is
    /// empty for a picture at the top.
    pub fn labels(&self) -> Vec<String> {
        let label = |picture: &PathBuf| {
            let folders = picture.parent().into_iter().flatten();
            folders.map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
        };
        self.pictures.iter().map(label).collect()
    }
}

fn is_picture(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ENDINGS.split(' ').any(|known| ending.eq_ignore_ascii_case(known))
}

/// Reads a picture, turned the way the camera was held, with anything transparent on white.
pub fn read_picture(path: &Path) -> Result<RgbImage> {
    let picture =
        decode(path).map_err(|why| Error::Picture { path: path.into(), why: why.to_string() })?;
    if !picture.has_alpha() {
        return Ok(picture.into_rgb8());
    }
    let picture = picture.into_rgba8();
    Ok(RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture[(x, y)].0.map(u32::from);
        Rgb([red, green, blue].map(|value| (255 - ((255 - value) * alpha + 127) / 255) as u8))
    }))
}

fn decode(path: &Path) -> std::result::Result<DynamicImage, ImageError> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LONGEST_SIDE), Some(LONGEST_SIDE));
    limits.max_alloc = Some(MOST_BYTES);
    let mut reader = ImageReader::open(path)?.with_guessed_format()?;
    if reader.format() == Some(ImageFormat::Jpeg) && !jpeg_is_whole(&fs::read(path)?) {
        return Err(io::Error::other("it is cut short").into());
    }
    reader.limits(limits.clone());
    let mut decoder = reader.into_decoder()?;
    limits.reserve(decoder.total_bytes())?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// The JPEG decoder paints a missing end grey and says nothing, which would give a wrong vector.
fn jpeg_is_whole(mut bytes: &[u8]) -> bool {
    loop {
        bytes = match *bytes {
            // The pixels start here, and the end marker must follow them.
            [0xff, 0xda, ..] => return bytes.windows(2).any(|pair| pair == [0xff, 0xd9]),
            // A segment is skipped by its length: it may hold a thumbnail, with an end of its own.
            [0xff, 0xc0..=0xcf | 0xdb..=0xfe, high, low, ..] => {
                bytes.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default()
            }
            [_, ..] => &bytes[1..],
            [] => return false,
        };
    }
}
