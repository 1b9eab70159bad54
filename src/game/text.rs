//! Text files as editors really save them.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// The text of a file in any encoding, with every line ended by `\n` alone.
pub fn decode(bytes: &[u8]) -> String {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // Two names are too little to guess a code page from. With a Western country as its hint, a tie goes to Latin-1.
    let (text, ..) = detector.guess(Some(b"us"), Utf8Detection::Allow).decode(bytes);
    // Old DOS programs end a file with Ctrl-Z.
    let text = text.trim_end_matches('\u{1A}').replace("\r\n", "\n");
    if text.contains('\r') { text.replace('\r', "\n") } else { text }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_reads_the_same() {
        let units = || "\u{FEFF}Zoë O’Brien\r\nSøren\r".encode_utf16();
        let forms = [
            "Zoë O’Brien\nSøren\n".as_bytes().to_vec(),
            "\u{FEFF}Zoë O’Brien\r\nSøren\r\n".as_bytes().to_vec(),
            b"Zo\xEB O\x92Brien\rS\xF8ren\r".to_vec(),
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
        ];
        for form in forms {
            assert_eq!(decode(&form), "Zoë O’Brien\nSøren\n", "{form:?}");
        }
    }
}
