//! Model files: safetensors, with a kind, a format version, a checksum and a JSON header in the metadata.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::matrix::Matrix;
use crate::tensors::Tensors;
use crate::vector::{dot, vectorized};

/// One key only: the library writes several in an order that differs from run to run.
const METADATA_KEY: &str = "faultlens";
/// The one tensor of bytes. It holds what is too bulky to parse with the metadata at every start.
const APPENDIX: &str = "appendix";

/// What a file holds, and the version of its layout.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    /// In words, such as "language model".
    pub kind: &'static str,
    pub version: u32,
}

#[derive(Debug, PartialEq, Eq)]
pub enum FileError {
    /// Not a safetensors file, or one cut short.
    Unreadable(String),
    /// A safetensors file that holds something else.
    Foreign {
        expected: &'static str,
    },
    Version {
        found: u32,
        expected: u32,
    },
    Damaged(String),
}

impl std::fmt::Display for FileError {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Unreadable(why) => write!(out, "it is not a model file, or it was cut short ({why})"),
            Self::Foreign { expected } => {
                write!(out, "it is a safetensors file, but not a faultlens {expected}")
            }
            Self::Version { found, expected } => {
                write!(
                    out,
                    "it has format version {found} and this faultlens reads {expected}; train it again"
                )
            }
            Self::Damaged(why) => write!(out, "it is damaged ({why}); copy or train it again"),
        }
    }
}

impl std::error::Error for FileError {}

#[derive(Serialize, Deserialize)]
struct Envelope {
    kind: String,
    version: u32,
    checksum: u32,
    header: String,
}

/// Does not depend on the order of the tensors, which the file does not keep.
fn checksum(header: &str, tensors: impl Iterator<Item = impl AsRef<[u8]>>) -> u32 {
    tensors.fold(crc32fast::hash(header.as_bytes()), |sum, data| {
        sum.wrapping_add(crc32fast::hash(data.as_ref()))
    })
}

impl Format {
    pub fn encode(self, header: &impl Serialize, tensors: &Tensors) -> Vec<u8> {
        self.encode_with_appendix(header, tensors, &[])
    }

    pub fn encode_with_appendix(
        self,
        header: &impl Serialize,
        tensors: &Tensors,
        appendix: &[u8],
    ) -> Vec<u8> {
        let header = serde_json::to_string(header).expect("a header is plain data");
        let bytes = |matrix: &Matrix| matrix.values().iter().flat_map(|value| value.to_le_bytes()).collect();
        let data: Vec<Vec<u8>> = tensors.iter().map(|(_, matrix)| bytes(matrix)).collect();
        let checksum = checksum(&header, data.iter().map(Vec::as_slice).chain([appendix]));
        let envelope = Envelope { kind: self.kind.to_owned(), version: self.version, checksum, header };
        let envelope = serde_json::to_string(&envelope).expect("an envelope is plain data");
        let views = tensors.iter().zip(&data).map(|((name, matrix), data)| {
            (
                name,
                TensorView::new(Dtype::F32, matrix.shape().to_vec(), data).expect("the shape fits the data"),
            )
        });
        let appendix = TensorView::new(Dtype::U8, vec![appendix.len()], appendix).expect("bytes fit");
        let views = views.chain((!appendix.data().is_empty()).then_some((APPENDIX, appendix)));
        safetensors::serialize(views, Some(HashMap::from([(METADATA_KEY.to_owned(), envelope)])))
            .expect("the tensors are well formed")
    }

    /// The header, and the tensors in no set order: see [`fill`].
    pub fn decode<Header: DeserializeOwned>(self, bytes: &[u8]) -> Result<(Header, Tensors), FileError> {
        self.decode_with_appendix(bytes).map(|(header, tensors, _)| (header, tensors))
    }

    pub fn decode_with_appendix<Header: DeserializeOwned>(
        self,
        bytes: &[u8],
    ) -> Result<(Header, Tensors, &[u8]), FileError> {
        let unreadable = |error: safetensors::SafeTensorError| FileError::Unreadable(error.to_string());
        let damaged = |error: serde_json::Error| FileError::Damaged(error.to_string());
        let foreign = || FileError::Foreign { expected: self.kind };
        let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(unreadable)?;
        let envelope =
            metadata.metadata().as_ref().and_then(|map| map.get(METADATA_KEY)).ok_or_else(foreign)?;
        let envelope: Envelope = serde_json::from_str(envelope).map_err(damaged)?;
        if envelope.kind != self.kind {
            return Err(foreign());
        }
        if envelope.version != self.version {
            return Err(FileError::Version { found: envelope.version, expected: self.version });
        }
        let views = SafeTensors::deserialize(bytes).map_err(unreadable)?.tensors();
        if checksum(&envelope.header, views.iter().map(|(_, view)| view.data())) != envelope.checksum {
            return Err(FileError::Damaged("its checksum does not match".to_owned()));
        }
        let (mut tensors, mut appendix) = (Tensors::default(), &[][..]);
        for (name, view) in views {
            if name == APPENDIX {
                appendix = view.data();
                continue;
            }
            let (Dtype::F32, &[rows, columns]) = (view.dtype(), view.shape()) else {
                return Err(FileError::Damaged(format!("`{name}` is not a matrix of floats")));
            };
            let mut matrix = Matrix::zeros(rows, columns);
            for (value, bytes) in matrix.values_mut().iter_mut().zip(view.data().as_chunks().0) {
                *value = f32::from_le_bytes(*bytes);
            }
            if !vectorized!(dot(matrix.values(), matrix.values())).is_finite() {
                return Err(FileError::Damaged(format!("`{name}` holds a value that is not a number")));
            }
            tensors.add(name, matrix);
        }
        Ok((serde_json::from_str(&envelope.header).map_err(damaged)?, tensors, appendix))
    }
}

/// Gives each of a new model's `weights` the value of the `stored` tensor with its name and shape.
pub fn fill(weights: &mut Tensors, stored: &Tensors) -> Result<(), FileError> {
    for (name, matrix) in weights.iter_mut() {
        let found = stored.get(name).filter(|found| found.shape() == matrix.shape());
        let found = found.ok_or_else(|| FileError::Damaged(format!("`{name}` is missing or misshapen")))?;
        matrix.values_mut().copy_from_slice(found.values());
    }
    Ok(())
}

/// Whether `start`, the first 64 bytes of a file, is that of a file written here.
pub fn is_our_start(start: &[u8]) -> bool {
    let opening = format!(r#"{{"__metadata__":{{"{METADATA_KEY}""#);
    start.get(size_of::<u64>()..).is_some_and(|header| header.starts_with(opening.as_bytes()))
}

/// Replaces the file at `path` in one step, so an interrupted write leaves the old one whole.
pub fn write_whole(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // Opened as any new file is, since a temporary file's own mode would hide the model from other users.
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    const FORMAT: Format = Format { kind: "sample", version: 2 };

    fn sample() -> (Tensors, Vec<u8>) {
        let mut tensors = Tensors::default();
        tensors.add("b", Matrix::uniform(3, 5, 1.0, &mut Random::new(1)));
        tensors.add("a", Matrix::uniform(1, 2, 1.0, &mut Random::new(2)));
        let bytes = FORMAT.encode_with_appendix(&"header", &tensors, b"more");
        (tensors, bytes)
    }

    #[test]
    fn a_file_reads_back_as_written() {
        let (tensors, bytes) = sample();
        assert!(is_our_start(&bytes[..64]) && !is_our_start(b"int main(void) { return 0; }"));
        let (header, stored) = FORMAT.decode::<String>(&bytes).unwrap();
        let mut read = tensors.zeros_like();
        fill(&mut read, &stored).unwrap();
        assert_eq!((header.as_str(), read), ("header", tensors));
        assert_eq!(FORMAT.decode_with_appendix::<String>(&bytes).unwrap().2, b"more");
    }

    #[test]
    fn each_kind_of_bad_file_is_named() {
        let (_, mut bytes) = sample();
        let error = |format: Format, bytes: &[u8]| format.decode::<String>(bytes).unwrap_err();
        assert_eq!(
            error(Format { kind: "other", ..FORMAT }, &bytes),
            FileError::Foreign { expected: "other" }
        );
        assert_eq!(
            error(Format { version: 3, ..FORMAT }, &bytes),
            FileError::Version { found: 2, expected: 3 }
        );
        for length in 0..bytes.len() {
            assert!(matches!(error(FORMAT, &bytes[..length]), FileError::Unreadable(_)));
        }
        *bytes.last_mut().unwrap() ^= 1;
        assert!(matches!(error(FORMAT, &bytes), FileError::Damaged(_)));
    }
}
