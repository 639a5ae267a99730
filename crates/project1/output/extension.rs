//! What a file's name promises about its contents.

use std::path::Path;

use battle_core::Error;
use battle_report::Format;

const FORMATS: &[(&str, Format)] = &[
    ("svg", Format::Svg),
    ("txt", Format::Text),
    ("json", Format::Json),
    ("csv", Format::Csv),
    ("dot", Format::Dot),
    ("gv", Format::Dot),
    ("mmd", Format::Mermaid),
    ("mermaid", Format::Mermaid),
];

/// Kinds of picture that nothing here writes.
const PICTURES: &[&str] =
    &["png", "jpg", "jpeg", "gif", "webp", "bmp", "tif", "tiff", "pdf", "eps", "ps"];

/// Other extensions that stand for one kind of contents.
const OTHERS: &[&str] = &[
    "html", "htm", "prism", "drn", "xlsx", "xlsm", "xls", "ods", "tsv", "doc", "docx", "odt",
    "pptx",
];

fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The format that a file's extension stands for.
pub fn format_of(file: &Path) -> Option<Format> {
    FORMATS.iter().find(|(known, _)| *known == extension(file)).map(|&(_, format)| format)
}

/// Refuses a name that promises some other kind of file than one of these `formats`, or one with
/// the command's `own` extensions. A name that promises nothing passes.
pub fn check_extension(file: &Path, formats: &[Format], own: &[&str]) -> Result<(), Error> {
    let found = extension(file);
    let is_picture = PICTURES.contains(&&*found);
    let is_allowed = match format_of(file) {
        Some(format) => formats.contains(&format),
        None => !is_picture && !OTHERS.contains(&&*found),
    };
    if is_allowed || own.contains(&&*found) {
        return Ok(());
    }
    let usual = |format| FORMATS.iter().find(|(_, known)| known == format).map(|(name, _)| *name);
    let endings = own.first().copied().into_iter().chain(formats.iter().filter_map(usual));
    let endings: Vec<_> = endings.map(|ending| format!(".{ending}")).collect();
    let svg = file.with_extension("svg");
    let cure = if is_picture && formats.contains(&Format::Svg) {
        let svg = svg.display();
        format!(
            "write {svg}, which browsers and slides open, or convert that with Inkscape or rsvg-convert"
        )
    } else if own.contains(&"html") && (is_picture || found == "svg") {
        "end the name in .html, which a browser can print; tree, sweep and matrix draw .svg".into()
    } else {
        format!("end the name in {}", endings.join(" or "))
    };
    Err(Error::invalid(format!("this command cannot write a .{found} file"), cure))
}
