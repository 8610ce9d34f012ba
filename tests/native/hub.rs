//! Models by name, from a stand-in for the hub. src/model/tests.rs downloads from the real one.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::Path;
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};

use crate::support::{Files, Ran, Workspace, run};

const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";
const TOKEN: &str = "made-up";

/// Serves tiny-bert as `lab/bert`, and under names that say what else happens to it.
struct Hub {
    workspace: Workspace,
    endpoint: String,
    requests: Requests,
    /// At another origin.
    storage: Server,
}

/// Each request's line and headers.
type Requests = Arc<Mutex<Vec<String>>>;

struct Server {
    address: String,
    requests: Requests,
}

impl Server {
    /// `answer` also gets the number of earlier requests with the same method and path.
    fn start(answer: impl Fn(&str, usize) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (requests, mut counts) = (server.requests.clone(), HashMap::<String, usize>::new());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().map(Result::unwrap) {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                let request = Vec::from_iter(lines).join("\n");
                requests.lock().unwrap().push(request.clone());
                let count = counts.entry(request.lines().next().unwrap_or_default().into()).or_default();
                // The client may hang up first.
                let _ = stream.write_all(&answer(&request, *count));
                *count += 1;
            }
        });
        server
    }

    fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

impl Hub {
    fn start(workspace: Workspace) -> Self {
        Self::serve(workspace, "tiny-bert")
    }

    fn serve(workspace: Workspace, folder: &str) -> Self {
        let (files, stored) = (workspace.files(folder), workspace.files(folder));
        let storage = Server::start(move |request, earlier| answer_as_storage(request, earlier, &stored));
        let address = storage.address.clone();
        let hub = Server::start(move |request, earlier| answer(request, earlier, &files, &address));
        Self { workspace, endpoint: hub.address, requests: hub.requests, storage }
    }

    fn info(&self, model: &str, variables: &[(&str, &str)]) -> Ran {
        let mut command = self.workspace.command(&format!("info --json --model {model}"));
        // With no proxy either.
        command.env_clear().envs([("HF_HOME", "hf"), ("HF_ENDPOINT", &self.endpoint)]);
        run(command.envs(variables.iter().copied()))
    }

    fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}

fn header<'a>(request: &'a str, name: &str) -> Option<&'a str> {
    request
        .lines()
        .filter_map(|line| line.split_once(": "))
        .find(|(own, _)| own.eq_ignore_ascii_case(name))
        .map(|own| own.1)
}

/// The path, the model's name without its owner, and the file.
fn target(request: &str) -> (&str, &str, &str) {
    let target = request.split(' ').nth(1).unwrap();
    let path = &target[target.find("/lab/").unwrap()..];
    (path, path.split('/').nth(2).unwrap(), path.rsplit('/').next().unwrap())
}

fn reply(head: &str, length: usize, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 {head}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n").as_bytes(), body].concat()
}

/// As on the hub, the weights lie in storage at another address. As on mirrors, only HEAD has an ETag.
fn answer(request: &str, earlier: usize, files: &Files, storage: &str) -> Vec<u8> {
    let ((path, name, file), host) = (target(request), header(request, "host").unwrap());
    let body = files.get(Path::new(file)).cloned().unwrap_or_default();
    let (hash, commit) = (hex::encode(Sha256::digest(&body)), format!("x-repo-commit: {COMMIT}"));
    let moved = |to: &str| format!("307 Moved\r\nlocation: {to}");
    let head = match name {
        "private" | "old" | "older" if header(request, "authorization") != Some(&format!("Bearer {TOKEN}")) => {
            "401 Unauthorized".into()
        }
        "renamed" => moved(&path.replace(name, "bert")),
        "old" => moved(&format!("http://{host}{}", path.replace(name, "private"))),
        "older" => moved(&format!("../../..{}", path.replace("/lab/older", "/old"))),
        "elsewhere" => moved(&format!("{storage}{path}")),
        "circle" => moved(path),
        "busy" if earlier == 0 && file == "vocab.txt" && request.starts_with("GET") => {
            "429 Too Many Requests\r\nratelimit: \"resolvers\";r=0;t=0".into()
        }
        "busy" if earlier <= 1 => "503 Service Unavailable\r\nretry-after: 0".into(),
        "down" => "502 Bad Gateway\r\nretry-after: 0".into(),
        "closed" => "429 Too Many Requests\r\nretry-after: 3600".into(),
        "dropped" if earlier == 0 && file == "config.json" => return Vec::new(),
        "behind" if earlier == 0 && file != "config.json" && request.starts_with("HEAD") => "404 Not Found".into(),
        "portal" if file == "tokenizer.json" && request.starts_with("HEAD") => {
            return reply(&format!("200 OK\r\netag: \"{}\"\r\n{commit}", &hash[..40]), body.len(), &[]);
        }
        "portal" if file == "tokenizer.json" && earlier == 0 => return reply("200 OK", 6, b"Log in"),
        "mirrored" if body.is_empty() => "404 Not Found".into(),
        "uncommitted" if body.is_empty() => "404 Not Found\r\nx-error-code: EntryNotFound".into(),
        "unrevised" if body.is_empty() => format!("404 Not Found\r\nx-error-code: RevisionNotFound\r\n{commit}"),
        _ if name == "absent" || body.is_empty() => format!("404 Not Found\r\nx-error-code: EntryNotFound\r\n{commit}"),
        _ if file.ends_with("safetensors") => {
            let linked = format!("x-linked-etag: \"{hash}\"\r\nx-linked-size: {}", body.len());
            format!("302 Found\r\nlocation: {storage}{path}\r\n{linked}\r\n{commit}")
        }
        _ if request.starts_with("HEAD") => format!("200 OK\r\netag: W/\"{}\"\r\n{commit}", &hash[..40]),
        _ => return reply("200 OK", body.len(), &body),
    };
    reply(&head, 0, &[])
}

fn answer_as_storage(request: &str, earlier: usize, files: &Files) -> Vec<u8> {
    let (_, name, file) = target(request);
    let mut body = files.get(Path::new(file)).cloned().unwrap_or_default();
    let range = header(request, "range").map(|range| range["bytes=".len()..].trim_end_matches('-').parse().unwrap());
    let (length, from) = (body.len(), range.unwrap_or(0));
    let whole = "200 OK\r\nretry-after: 0";
    let rest =
        format!("206 Partial Content\r\nretry-after: 0\r\ncontent-range: bytes {from}-{}/{length}", length.max(1) - 1);
    match name {
        "elsewhere" => answer(&request.replace("elsewhere", "private"), earlier, files, ""),
        "damaged" => {
            body[length - 1] ^= 1;
            reply(whole, length, &body)
        }
        "cut" => reply(whole, length, &body[..1000]),
        "rangeless" if earlier == 0 => reply(whole, length, &body[..1000]),
        "shaky" => {
            reply(if from == 0 { whole } else { &rest }, length - from, &body[from..length.min(from + length / 10)])
        }
        "unmeasured" if earlier == 0 => [format!("HTTP/1.1 {whole}\r\n\r\n").as_bytes(), &body[..1000]].concat(),
        "unmeasured" => reply(&rest, length - from, &body[from..]),
        "astray" if earlier == 0 => reply(whole, length, &body[..1000]),
        "astray" if from > 0 => reply(&rest.replace(&format!(" {from}-"), " 10-"), length - 10, &body[10..]),
        _ => reply(whole, length, &body),
    }
}

#[test]
fn a_model_is_downloaded_once_into_the_standard_cache() {
    let hub = Hub::start(Workspace::new());
    hub.info("lab/bert", &[("HF_HUB_OFFLINE", "True")]).fails("lab/bert: there is no such folder");
    assert!(hub.take_requests().is_empty());

    assert_eq!(hub.info("lab/bert", &[]).json()["hidden_size"], 32);
    let repository = "hf/hub/models--lab--bert";
    assert_eq!(hub.workspace.read(&format!("{repository}/refs/main")), COMMIT);
    assert!(hub.workspace.files(&format!("{repository}/snapshots/{COMMIT}")) == hub.workspace.files("tiny-bert"));
    assert_eq!(hub.workspace.files(&format!("{repository}/blobs")).len(), 4);

    assert!(!hub.take_requests().is_empty());
    hub.info("lab/bert", &[]).succeeds();
    hub.info("lab/bert", &[("HF_HUB_OFFLINE", "1"), ("HF_HOME", "elsewhere"), ("HF_HUB_CACHE", "hf/hub")]).succeeds();
    assert!(hub.take_requests().is_empty());
}

/// A link that leads nowhere stands in for a drive that has no links.
#[cfg(unix)]
#[test]
fn a_file_is_copied_where_no_link_can_be_made() {
    let hub = Hub::start(Workspace::new());
    let snapshot = format!("hf/hub/models--lab--bert/snapshots/{COMMIT}");
    std::fs::create_dir_all(hub.workspace.path(&snapshot)).unwrap();
    std::os::unix::fs::symlink("gone", hub.workspace.path(&snapshot).join("tokenizer.json")).unwrap();
    hub.info("lab/bert", &[]).succeeds();
    assert!(hub.workspace.files(&snapshot) == hub.workspace.files("tiny-bert"));
}

#[test]
fn a_file_that_the_hub_lacks_is_not_asked_for_again() {
    let workspace = Workspace::new();
    std::fs::remove_file(workspace.path("tiny-bert/tokenizer_config.json")).unwrap();
    let hub = Hub::start(workspace);
    hub.info("lab/renamed", &[]).succeeds();
    assert!(
        hub.workspace.path(format!("hf/hub/models--lab--renamed/.no_exist/{COMMIT}/tokenizer_config.json")).exists()
    );
    hub.take_requests();
    hub.info("lab/renamed", &[]).succeeds();
    assert!(hub.take_requests().is_empty());

    // No other 404 is recorded, and yet the cache serves.
    for name in ["mirrored", "uncommitted", "unrevised"] {
        for variables in [&[][..], &[], &[("HF_HUB_OFFLINE", "1")]] {
            hub.info(&format!("lab/{name}"), variables).succeeds();
        }
        assert!(!hub.workspace.path(format!("hf/hub/models--lab--{name}/.no_exist")).exists());
    }
}

#[test]
fn a_file_that_was_missing_for_a_moment_is_fetched_later() {
    let hub = Hub::start(Workspace::new());
    hub.info("lab/behind", &[]).fails("models--lab--behind");
    let mark = format!("hf/hub/models--lab--behind/.no_exist/{COMMIT}/model.safetensors");
    assert!(!hub.workspace.path(&mark).exists());
    hub.workspace.write(&mark, "");
    hub.info("lab/behind", &[]).succeeds();
    assert!(
        hub.workspace.files(&format!("hf/hub/models--lab--behind/snapshots/{COMMIT}"))
            == hub.workspace.files("tiny-bert")
    );
    assert!(!hub.workspace.path(&mark).exists());
}

#[test]
fn whichever_files_a_repository_has_are_fetched() {
    for folder in ["old-bert", "tiny-roberta", "exported"] {
        let workspace = Workspace::new();
        workspace.run("export float --out exported").succeeds();
        let hub = Hub::serve(workspace, folder);
        hub.info("lab/bert", &[]).succeeds();
        assert!(
            hub.workspace.files(&format!("hf/hub/models--lab--bert/snapshots/{COMMIT}")) == hub.workspace.files(folder)
        );
        hub.info("lab/bert", &[("HF_HUB_OFFLINE", "1")]).succeeds();
    }
}

#[test]
fn the_token_goes_to_the_hub_and_not_to_storage() {
    let hub = Hub::start(Workspace::new());
    hub.info("lab/private", &[]).fails("401 Unauthorized; the model does not exist, or needs a token in HF_TOKEN");
    hub.info("lab/private", &[("HF_TOKEN", TOKEN)]).succeeds();
    let to_storage = hub.storage.take_requests();
    assert!(to_storage.len() == 1 && !to_storage[0].contains(TOKEN));

    hub.workspace.write("logged-in/token", format!("{TOKEN}\n"));
    hub.info("lab/private", &[("HF_HOME", "logged-in")]).succeeds();
    let elsewhere = [("HF_TOKEN_PATH", "logged-in/token"), ("HUGGINGFACE_HUB_CACHE", "older")];
    hub.info("lab/private", &[&elsewhere[..], &[("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")]].concat()).fails("401");
    hub.info("lab/private", &elsewhere).succeeds();
    assert!(hub.workspace.path("older/models--lab--private").exists());
}

#[test]
fn a_redirect_keeps_the_token_only_on_the_same_origin() {
    let hub = Hub::start(Workspace::new());
    for name in ["lab/old", "lab/older"] {
        hub.info(name, &[("HF_TOKEN", TOKEN)]).succeeds();
    }
    hub.info("lab/elsewhere", &[("HF_TOKEN", TOKEN)]).fails("401 Unauthorized");
    let to_storage = hub.storage.take_requests();
    assert!(to_storage.len() == 3 && to_storage.iter().all(|request| !request.contains(TOKEN)), "{to_storage:?}");
    hub.info("lab/circle", &[]).fails("there are too many redirects");

    let ran = hub.info("lab/private", &[("HF_TOKEN", &format!("{TOKEN}\nmore"))]);
    ran.fails("the token has a line break");
    assert!(!ran.err.contains(TOKEN));
}

#[test]
fn a_passing_failure_is_tried_again() {
    let hub = Hub::start(Workspace::new());
    hub.info("lab/busy", &[]).succeeds();
    hub.info("lab/dropped", &[]).succeeds();
    hub.take_requests();
    for (name, cause, requests) in [
        ("down", "502 Bad Gateway; it was tried 7 times", 7),
        ("closed", "429 Too Many Requests; try again in 60 minutes", 1),
        ("private", "401 Unauthorized", 1),
    ] {
        hub.info(&format!("lab/{name}"), &[]).fails(cause);
        assert_eq!(hub.take_requests().len(), requests);
    }
}

#[test]
fn a_cut_download_goes_on_from_where_it_stopped() {
    let hub = Hub::start(Workspace::new());
    let tenth = hub.workspace.files("tiny-bert")[Path::new("model.safetensors")].len() / 10;
    for (name, from) in [("shaky", tenth), ("unmeasured", 1000), ("rangeless", 1000), ("astray", 1000)] {
        hub.info(&format!("lab/{name}"), &[]).succeeds();
        let snapshot = format!("hf/hub/models--lab--{name}/snapshots/{COMMIT}");
        assert!(hub.workspace.files(&snapshot) == hub.workspace.files("tiny-bert"));
        assert_eq!(header(&hub.storage.take_requests()[1], "range"), Some(&*format!("bytes={from}-")));
    }
}

#[test]
fn proxy_variables_are_read_as_other_clients_read_them() {
    let hub = Hub::start(Workspace::new());
    let [first, second] = [(); 2].map(|()| Server::start(|_, _| reply("403 Forbidden", 0, &[])));
    let (one, other, port) = (&*first.address, &*second.address, hub.endpoint.rsplit(':').next().unwrap());
    // Which of the first proxy, the second and the hub is asked.
    let asked = |variables: &[(&str, &str)]| {
        hub.info("lab/absent", variables).fails("could not be downloaded");
        [first.take_requests(), second.take_requests(), hub.take_requests()].map(|requests| requests.len())
    };
    assert_eq!(asked(&[("HTTP_PROXY", one), ("ALL_PROXY", other)]), [1, 0, 0]);
    assert_eq!(asked(&[("http_proxy", &one["http://".len()..]), ("HTTP_PROXY", other)]), [1, 0, 0]);
    assert_eq!(asked(&[("HTTPS_PROXY", one), ("all_proxy", other)]), [0, 1, 0]);
    assert_eq!(asked(&[("HTTPS_PROXY", one), ("HTTP_PROXY", "")]), [0, 0, 1]);
    let secure = hub.endpoint.replace("http", "https");
    assert_eq!(asked(&[("HF_ENDPOINT", &secure), ("HTTPS_PROXY", one), ("ALL_PROXY", other)]), [1, 0, 0]);

    for (host, list, is_exempt) in [
        ("127.0.0.1", "*", true),
        ("127.0.0.1", "::1, 127.0.0.1", true),
        ("127.0.0.1", "127.0.0.0/8", true),
        ("127.0.0.1", &format!("127.0.0.1:{port}"), true),
        ("127.0.0.1", "127.0.0.1:1,0.0.1,127.0.0.2/31,127.0.0.1/x,", false),
        ("localhost", ".LocalHost", true),
        ("localhost", "host,a.localhost,.", false),
    ] {
        let endpoint = format!("http://{host}:{port}");
        let counts = asked(&[("HF_ENDPOINT", &endpoint), ("ALL_PROXY", one), ("NO_PROXY", list)]);
        assert_eq!(counts, if is_exempt { [0, 0, 1] } else { [1, 0, 0] }, "{list}");
    }

    hub.info("lab/bert", &[("http_proxy", &one.replace("//", "//ada:p%40ss@"))]).fails("403");
    assert_eq!(header(&first.take_requests()[0], "proxy-authorization"), Some("Basic YWRhOnBAc3M="));
    let ran = hub.info("lab/bert", &[("ALL_PROXY", &one.replace("http://", "socks5://ada:secret@"))]);
    ran.fails("ALL_PROXY must name an HTTP proxy");
    assert!(!ran.err.contains("secret") && hub.take_requests().is_empty());
}

#[test]
fn a_failed_download_is_named_and_not_cached() {
    let hub = Hub::start(Workspace::new());
    hub.info("lab/absent", &[]).fails("lab/absent: there is no such folder, and it could not be downloaded");
    for (name, cause) in [("cut", "model.safetensors was cut off"), ("damaged", "model.safetensors arrived damaged")] {
        hub.info(&format!("lab/{name}"), &[]).fails(cause);
        assert_eq!(hub.workspace.files(&format!("hf/hub/models--lab--{name}/blobs")).len(), 3);
    }
}

#[test]
fn a_page_that_comes_in_the_place_of_a_file_is_not_kept() {
    let hub = Hub::start(Workspace::new());
    hub.info("lab/portal", &[]).fails("tokenizer.json arrived damaged: it has 6 bytes");
    hub.info("lab/portal", &[]).succeeds();
}

#[test]
fn the_weights_of_another_architecture_are_not_fetched() {
    let workspace = Workspace::new();
    workspace.edit_json("tiny-bert/config.json", |config| config["model_type"] = "gpt2".into());
    let hub = Hub::start(workspace);
    hub.info("lab/bert", &[]).fails("config.json: model_type is \"gpt2\"");
    assert!(hub.take_requests().iter().all(|request| !request.contains("safetensors")));
}

#[test]
fn tokens_that_were_added_beyond_the_vocabulary_are_noticed() {
    let workspace = Workspace::new();
    let vocabulary = workspace.read("tiny-ner/vocab.txt");
    let (rest, last) = vocabulary.trim_end().rsplit_once('\n').unwrap();
    workspace.write("tiny-ner/vocab.txt", rest);
    workspace.write("tiny-ner/added_tokens.json", format!("{{{last:?}: {}}}", rest.lines().count()));
    Hub::serve(workspace, "tiny-ner").info("lab/bert", &[]).fails("added_tokens.json: tokens from `add_tokens`");
}
