//! Side-by-side benchmarks, printed as Markdown. `cargo xtask bench` runs them all.
//!
//! Arguments name the tables to print. `UNPERCENT_URLS` names a file of URLs to add as a workload,
//! and `UNPERCENT_BINARY` the binary for the `cli` table.

mod cli;
mod library;
mod race;
mod workloads;

fn main() {
    let tables: [(&str, fn()); 6] = [
        ("decode", library::decode),
        ("kernels", library::kernels),
        ("text", library::text),
        ("encode", library::encode),
        ("worst", library::worst_cases),
        ("cli", cli::all),
    ];
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .collect();
    for name in &wanted {
        assert!(
            tables.iter().any(|table| table.0 == name),
            "there is no table `{name}`"
        );
    }
    for (name, print) in tables {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            print();
        }
    }
}
