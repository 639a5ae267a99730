//! The errors that spreadsheets show in place of a result, such as `#REF!`.

/// What follows the `#`, without its `¡`, `¿`, `!` or `?`.
const WORDS: [&str; 8] = [
    // English: Excel, Google Sheets and LibreOffice.
    "BLOCKED BUSY CALC CONNECT DATA DIV/0 ERROR EXTERNAL FIELD GETTING_DATA N/A NAME NULL NUM \
     PYTHON REF SPILL TIMEOUT UNKNOWN VALUE",
    // German and Dutch.
    "BEZUG FEHLER KALK NV ÜBERLAUF WERT ZAHL DEEL/0 DELING.DOOR.0 GETAL LEEG N/B NAAM NB OVERLOOP \
     VERW WAARDE",
    // French, Spanish, Portuguese and Italian.
    "EPARS NOM NOMBRE NUL PROPAGATION VALEUR DESBORDAMIENTO N/D NULO VALOR DESPEJAR NOME NÚM \
     ESPANSIONE NULLO RIF VALORE",
    // Swedish, Danish, Norwegian and Finnish.
    "DIVISION/0 NAMN OGILTIGT REFERENS SAKNAS SKÄRNING VÄRDEFEL I/T NAVN NUMMER REFERENCE VÆRDI \
     VERDI ARVO JAKO/0 LUKU NIMI PUUTTUU TYHJÄ VIITTAUS",
    // Polish, Czech, Slovak and Hungarian.
    "ADR ARG DZIEL/0 LICZBA NAZWA ZERO ČÍSLO DĚLENÍ_NULOU HODNOTA NÁZEV NENÍ_K_DISPOZICI ODKAZ \
     DELENIENULOU NÁZOV NEDOSTUPNÝ ÉRTÉK HIÁNYZIK HIV NÉV NULLA SZÁM ZÉRÓOSZTÓ",
    // Turkish.
    "AD BAŞV BOŞ BÖL/0 DEĞER SAYI SAYI/0 YOK",
    // Russian.
    "ДЕЛ/0 ЗНАЧ ЗНАЧЕН ИМЯ Н/Д ПЕРЕНОС ПУСТО ССЫЛ ССЫЛКА ЧИСЛО",
    // Greek.
    "ΑΝΑΦ ΑΡΙΘ Δ/Υ ΔΙΑΙΡ./0 ΚΕΝΟ ΟΝΟΜΑ ΤΙΜΗ",
];

/// Those that are written with no `!` or `?`, besides any with a `/`.
const UNMARKED: &str = "GETTING_DATA NV NB NENÍ_K_DISPOZICI NEDOSTUPNÝ HIÁNYZIK SAKNAS YOK";

/// What LibreOffice puts before an error's number, as in `Err:502`.
const NUMBERED: &str = "Err Error Errore Erro Fehler Fout Fel Feil Fejl Virhe Błąd Chyba Hiba Hata \
                        Ошибка エラー 错误 錯誤";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The word of a text that is written as errors are: `#`, capitals, and a mark or a `/`.
fn word_of(text: &str) -> Option<&str> {
    let marked = text.strip_prefix('#')?.trim_start_matches(['¡', '¿']);
    let word = marked.trim_end_matches(['!', '?', ';']);
    let is_capitals = word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_alphanumeric() && !c.is_lowercase() || "/._".contains(c));
    let is_marked = word.len() < marked.len() || word.contains('/') || is_in(UNMARKED, word);
    (is_capitals && is_marked).then_some(word)
}

/// Whether a cell's whole text is surely an error.
pub(crate) fn is_error(text: &str) -> bool {
    if let Some(word) = word_of(text) {
        return WORDS.iter().any(|list| is_in(list, word));
    }
    text.split_once(':').is_some_and(|(word, code)| {
        matches!(code.trim().parse(), Ok(500..600)) && is_in(NUMBERED, word.trim_end())
    })
}

/// Whether it is written like one, in any language. So is `#TODO!`, so this takes other evidence:
/// a formula behind it, or a row of values beside it.
pub(crate) fn is_like_an_error(text: &str) -> bool {
    word_of(text).is_some() || is_error(text)
}

/// Whether a CSV line that starts with `#` is a row whose first cell is an error.
pub(crate) fn starts_row(line: &str, separator: char) -> bool {
    let mut fields = line.split(separator).map(str::trim);
    let first = fields.next().unwrap_or_default();
    is_error(first)
        || is_like_an_error(first) && fields.any(|field| crate::Decimal::parse(field).is_some())
}

/// The problem and the cure.
pub(crate) fn words(shown: &str) -> (String, &'static str) {
    let problem = format!("the spreadsheet shows the error {}", crate::diagnostic::quoted(shown));
    (problem, "mend its formula there, or format the column as text and retype it")
}
