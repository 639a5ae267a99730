//! Turns bytes into text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::Diagnostic;
use crate::text::{COMPOUND_FILE_SIGNATURE, ZIP_SIGNATURE, tidy};

/// Decodes files that belong together. Those that are not Unicode share one guessed encoding, so a
/// name is the same in all of them even if the guess is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decoder {
    legacy: &'static Encoding,
}

impl Decoder {
    /// Guesses from all of these files at once.
    pub fn of(files: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for bytes in files.into_iter().filter(|bytes| unicode_of(bytes.as_ref()).is_none()) {
            detector.feed(bytes.as_ref(), false);
            detector.feed(b"\n", false);
        }
        Self { legacy: detector.guess(None, Utf8Detection::Deny) }
    }

    /// The text of a file of at most `limit` bytes, which is a whole number of MiB.
    pub fn decode(self, file: &str, bytes: &[u8], limit: usize) -> Result<String, Diagnostic> {
        let refuse = |problem: &str, cure| Err(Diagnostic::new(file, problem, cure));
        if bytes.len() > limit {
            let problem = format!("the file is over the limit of {} MiB", limit >> 20);
            return refuse(&problem, "check that it is the right file");
        }
        if bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(COMPOUND_FILE_SIGNATURE) {
            return refuse("this is a workbook or an archive, not text", "save the sheet as CSV");
        }
        let (text, _, damaged) = unicode_of(bytes).unwrap_or(self.legacy).decode(bytes);
        if damaged || text.contains('\0') {
            return refuse("this is not readable text", "save it again as UTF-8");
        }
        Ok(tidy(&text))
    }

    /// Names the guess, unless the file is Unicode.
    pub fn note(self, file: &str, bytes: &[u8]) -> Option<Diagnostic> {
        unicode_of(bytes).is_none().then(|| {
            let problem = format!("this is not UTF-8, and is read as {}", self.legacy.name());
            Diagnostic::new(file, problem, "if a name looks wrong, save it as UTF-8")
        })
    }
}

/// The start of a file that may be cut anywhere, of which only the ASCII is sure to be right.
pub(crate) fn skim(bytes: &[u8]) -> String {
    tidy(&unicode_of(bytes).unwrap_or(WINDOWS_1252).decode(bytes).0)
}

fn unicode_of(bytes: &[u8]) -> Option<&'static Encoding> {
    // The detector knows no UTF-16. With no byte-order mark, it shows in the digits and separators,
    // which leave every other byte zero.
    let zeros = |parity| bytes.iter().skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    if let Some((marked, _)) = Encoding::for_bom(bytes) {
        Some(marked)
    } else if zeros(1) * 4 > bytes.len() {
        Some(UTF_16LE)
    } else if zeros(0) * 4 > bytes.len() {
        Some(UTF_16BE)
    } else {
        str::from_utf8(bytes).is_ok().then_some(UTF_8)
    }
}
