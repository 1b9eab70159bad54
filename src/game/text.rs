//! Text files as editors really save them.

/// Decodes UTF-8, UTF-16 or Latin-1, drops a byte-order mark, and ends every line with `\n` alone.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let wide = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => wide(u16::from_le_bytes),
        [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => wide(u16::from_be_bytes),
        _ => match std::str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().copied().map(char::from).collect(),
        },
    };
    // Old DOS programs end a file with Ctrl-Z.
    text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}').replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn every_encoding_reads_the_same() {
        let units = || "\u{FEFF}é 1\r\nb\r".encode_utf16();
        let forms = [
            "é 1\nb\n".as_bytes().to_vec(),
            "\u{FEFF}é 1\r\nb\r\n".as_bytes().to_vec(),
            b"\xE9 1\rb\r".to_vec(),
            units().flat_map(u16::to_le_bytes).collect(),
            units().flat_map(u16::to_be_bytes).collect(),
        ];
        for form in forms {
            assert_eq!(decode(&form), "é 1\nb\n", "{form:?}");
        }
    }
}
