// rustc rust.rs -o adapter && unpercent check --profile rfc3986 -- ./adapter
fn unhex(pair: &[u8]) -> Option<u8> {
    let digit = |at: usize| char::from(*pair.get(at)?).to_digit(16);
    Some((digit(0)? * 16 + digit(1)?) as u8)
}

fn example(input: &[u8]) -> Option<Vec<u8>> {
    let mut parts = input.split(|&byte| byte == b'%');
    let mut output = parts.next()?.to_vec();
    for part in parts {
        output.push(unhex(part)?);
        output.extend(&part[2..]);
    }
    Some(output)
}

fn main() {
    println!("ready\tmy-decoder\t1.0");
    for line in std::io::stdin().lines().map_while(Result::ok) {
        let fields: Vec<&str> = line.split('\t').collect();
        let (seq, hex, charset) = (fields[0], fields[1], fields[2]);
        let input: Vec<u8> = hex.as_bytes().chunks(2).filter_map(unhex).collect();
        let output = example(&input); // Replace this line with a call of your decoder.
        match output {
            _ if !matches!(charset, "-" | "utf-8") => println!("{seq}\tunsupported"),
            None => println!("{seq}\terror"),
            Some(bytes) => {
                let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
                println!("{seq}\tok\t{hex}");
            }
        }
    }
}
