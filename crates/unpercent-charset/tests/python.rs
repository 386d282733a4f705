//! CPython's tables, without a Python. After a failure, `cargo xtask python-tables` names the codes.

use std::collections::BTreeSet;

use unpercent_charset::{Charset, Decoder, Encoder, Errors};

/// Checksums of what CPython 3.11.7 gives for the two steps of the test below.
const TABLES: [(&str, u32, u32); 24] = [
    ("shift_jis", 0x3CA6CC94, 0x375FF33F),
    ("cp932", 0x6A94EE7B, 0x84038382),
    ("euc_jp", 0x6ABC1F33, 0xE07D6397),
    ("gb2312", 0xDD8A9CBC, 0x867D5366),
    ("gbk", 0xD05E0DD8, 0x57C9C3DE),
    ("gb18030", 0x2007267C, 0x1D6B0097),
    ("euc_kr", 0x7210DA7C, 0x2E45F178),
    ("cp949", 0x78D8887B, 0x87987E39),
    ("big5", 0xFE9125B3, 0x1F465A0C),
    ("cp950", 0xA4D05D4A, 0x0CFAECE1),
    ("big5hkscs", 0xED0EFE66, 0xC02A7932),
    ("cp874", 0x6CD6B96F, 0xEE6ED7FD),
    ("cp1250", 0x0374B7F6, 0xE6A08122),
    ("cp1251", 0x7C28F112, 0x0B3FD336),
    ("cp1252", 0xD2077A30, 0xD0D1AAEA),
    ("cp1253", 0x95AA072F, 0x9380E3B4),
    ("cp1254", 0x632927E4, 0xAA3EBD7A),
    ("cp1255", 0xBD06ABF1, 0xA5526DB9),
    ("cp1257", 0x20534772, 0xFE321555),
    ("cp1258", 0xE654A428, 0x3888B3DC),
    ("iso8859_9", 0x0CF91914, 0x442C0B9F),
    ("iso8859_11", 0x25BEF621, 0x2FE90A20),
    ("tis_620", 0xE15B13A5, 0x76BA1420),
    ("koi8_u", 0x069926A4, 0x2F536969),
];

/// Of EUC-JP, GB 18030 and EUC-KR, two each.
const LONGER_CODES: &str = "%8F%A2%B7 %8F%B0%A1 %81%30%81%30 %81%35%F4%37 \
                            %A4%D4%A4%A8%A4%C7%A4%B1 %A4%D4%A4%BE%A4%D3%A4%D4 ";

fn checksum(bytes: &[u8]) -> u32 {
    let add = |sum: u32, &byte: &u8| sum.wrapping_mul(31).wrapping_add(byte.into());
    bytes.iter().fold(0, add)
}

#[test]
fn each_table_decodes_and_encodes_as_in_python() {
    let mut input = String::from(LONGER_CODES);
    for [first, second] in (0x8000..=u16::MAX).map(u16::to_be_bytes) {
        input += &format!("%{first:02X}%{second:02X} ");
    }
    for (name, decoded, encoded) in TABLES {
        let table: Charset = format!("python:{name}").parse().unwrap();
        let decoder = Decoder::new(table).errors(Errors::Replace);
        let text = decoder.decode(&input).unwrap();
        assert_eq!(checksum(text.as_bytes()), decoded, "decoding {name}");

        let others = ('가'..='힣').step_by(97).chain(['😀']);
        let mut escaped = String::new();
        for c in BTreeSet::from_iter(text.chars().chain(others)) {
            let result = Encoder::new(table).encode_into(&c.to_string(), &mut escaped);
            result.unwrap_or_else(|_| escaped.push('?'));
        }
        let codes = unpercent_bytes::decode(escaped.as_bytes());
        assert_eq!(checksum(&codes), encoded, "encoding {name}");
    }
}

#[test]
fn a_name_of_whatwg_means_a_variant_of_that_charset_in_python() {
    let names = "shift_jis euc-jp gbk gb18030 euc-kr big5 koi8-u windows-874 windows-1250 \
                 windows-1251 windows-1252 windows-1253 windows-1254 windows-1255 windows-1257 \
                 windows-1258";
    for name in names.split(' ') {
        let charset: Charset = name.parse().unwrap();
        let codec = name.replace("windows-", "cp").replace('-', "_");
        assert_eq!(charset.in_python().name(), format!("python:{codec}"));
        assert_eq!(charset.in_python().nearest_whatwg(), charset);
    }
    let same = Charset::WINDOWS_1256;
    assert_eq!([same.in_python(), same.nearest_whatwg()], [same; 2]);
}
