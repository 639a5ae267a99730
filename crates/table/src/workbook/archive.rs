//! The zip archive round an .xlsx, .xlsm or .ods workbook, held to its unpacked size.

use std::io::{self, Cursor, Read};
use std::sync::Arc;

use zip::ZipArchive;

use super::refusal::{MAX_UNPACKED_BYTES, Refusal};

pub(super) type Archive = ZipArchive<Cursor<Arc<[u8]>>>;

/// Opens an archive that is known to unpack within the limit, so that readers need not count.
pub(super) fn open(bytes: Vec<u8>) -> Result<Archive, Refusal> {
    let mut archive = ZipArchive::new(Cursor::new(Arc::from(bytes)))?;
    let mut declared = 0_u64;
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index)?;
        if part.encrypted() {
            return Err(Refusal::Encrypted);
        }
        declared = declared.saturating_add(part.size());
    }
    if declared > MAX_UNPACKED_BYTES {
        return Err(Refusal::UnpacksTooLarge);
    }
    // The directory may lie, and only unpacking shows it.
    for index in 0..archive.len() {
        let mut part = archive.by_index(index)?;
        let declared = part.size();
        let unpacked = io::copy(&mut part.by_ref().take(declared), &mut io::sink())?;
        if unpacked == declared && !matches!(part.read(&mut [0]), Ok(0)) {
            return Err(Refusal::UnpacksOtherwise);
        }
    }
    Ok(archive)
}
