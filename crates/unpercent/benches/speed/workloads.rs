//! Seeded input that is like what people decode.

use fastrand::Rng;
use unpercent::{Charset, Encoder, encode};

/// Too many for a branch predictor to learn.
const SHORT_VALUES: usize = 20_000;
const BULK_BYTES: usize = 1 << 20;

pub struct Workload {
    pub name: &'static str,
    pub charset: Charset,
    pub short: Vec<String>,
    pub bulk: [String; 1],
}

impl Workload {
    fn new(name: &'static str, charset: Charset, short: Vec<String>) -> Self {
        let mut bulk = String::new();
        for value in short.iter().cycle() {
            if bulk.len() >= BULK_BYTES {
                break;
            }
            bulk.extend([value, "\n"]);
        }
        Self {
            name,
            charset,
            short,
            bulk: [bulk],
        }
    }
}

pub fn all() -> Vec<Workload> {
    let seeded = |name, charset, value: &dyn Fn(&mut Rng) -> String| {
        let mut rng = Rng::with_seed(2396);
        Workload::new(
            name,
            charset,
            (0..SHORT_VALUES).map(|_| value(&mut rng)).collect(),
        )
    };
    let japanese = |name, charset| seeded(name, charset, &|rng| escaped_term(rng, charset));
    let mut workloads = vec![
        seeded("ordinary URLs", Charset::UTF_8, &url),
        seeded("URLs in URLs", Charset::UTF_8, &|rng| {
            format!("/login?next={}", encode(&url(rng)))
        }),
        japanese("Japanese, UTF-8", Charset::UTF_8),
        japanese("Japanese, Shift_JIS", Charset::SHIFT_JIS),
        seeded("malformed", Charset::UTF_8, &malformed),
    ];
    if let Some(path) = std::env::var_os("UNPERCENT_URLS") {
        let urls = std::fs::read_to_string(path).expect("UNPERCENT_URLS names a UTF-8 file");
        workloads.push(Workload::new(
            "given URLs",
            Charset::UTF_8,
            urls.lines().map(String::from).collect(),
        ));
    }
    workloads
}

/// Lines in Apache's combined format, each with a search for Japanese terms; and what they say.
pub fn access_log(charset: Charset, bytes: usize) -> (String, String) {
    let encoder = Encoder::new(charset);
    let mut rng = Rng::with_seed(3986);
    let (mut log, mut decoded) = (String::new(), String::new());
    while log.len() < bytes {
        let query = (0..rng.usize(1..=3))
            .map(|_| term(&mut rng))
            .collect::<Vec<_>>()
            .join(" ");
        let (host, second, path) = (rng.u8(..), rng.u8(10..60), word(&mut rng));
        let before =
            format!("192.0.2.{host} - - [09/Mar/2009:14:07:{second} +0900] \"GET /{path}?q=");
        let (size, site) = (rng.u16(..), word(&mut rng));
        let after = format!(" HTTP/1.1\" 200 {size} \"http://{site}.example/\" \"Mozilla/5.0\"\n");
        log.extend([&before, &*encoder.encode(&query).unwrap(), &after]);
        decoded.extend([before, query, after]);
    }
    (log, decoded)
}

fn word(rng: &mut Rng) -> String {
    (0..rng.usize(3..10)).map(|_| rng.lowercase()).collect()
}

/// One in five has an escape or two.
fn url(rng: &mut Rng) -> String {
    let mut url = format!("https://www.{}.example", word(rng));
    for _ in 0..rng.usize(1..5) {
        url += &format!("/{}", word(rng));
    }
    match rng.u8(..10) {
        0 => url + &format!("?q={}%20{}", word(rng), word(rng)),
        1 => url + &format!("?tags={}%2C{}%2C{}", word(rng), word(rng), word(rng)),
        2..5 => url + &format!("?id={}&{}={}", rng.u32(..), word(rng), word(rng)),
        _ => url,
    }
}

/// Two to six kana and common kanji.
fn term(rng: &mut Rng) -> String {
    let euc_jp: Vec<u8> = (0..rng.usize(2..=6))
        .flat_map(|_| match rng.bool() {
            true => [rng.u8(0xA4..=0xA5), rng.u8(0xA1..=0xF3)],
            false => [rng.u8(0xB0..=0xCE), rng.u8(0xA1..=0xFE)],
        })
        .collect();
    Charset::EUC_JP.decode(&euc_jp).unwrap().into_owned()
}

fn escaped_term(rng: &mut Rng, charset: Charset) -> String {
    Encoder::new(charset)
        .encode(&term(rng))
        .unwrap()
        .into_owned()
}

fn malformed(rng: &mut Rng) -> String {
    const PIECES: [&str; 10] = [
        "%", "%%", "%4", "%zz", "100% ", "%20", "%E6%97", "%u5C71", "sale", "=",
    ];
    (0..rng.usize(4..16))
        .map(|_| PIECES[rng.usize(..PIECES.len())])
        .collect()
}
