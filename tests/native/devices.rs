use crate::support::{DEFINITION, Workspace};

#[test]
fn a_missing_device_is_an_error_that_says_why() {
    let workspace = Workspace::new();
    for command in ["tag --model tiny", "eval definitions-dev.jsonl --model tiny", "train tiny.toml --out model"] {
        workspace.run(&format!("{command} --device cuda:99")).fails("error: cuda:99 is not available: ");
    }
    assert!(!workspace.path("model").exists());
    workspace.run("tag --model tiny --device tpu").is_wrong_usage("a device is auto, cpu, wgpu, cuda or cuda:N");
}

#[test]
fn info_says_which_devices_will_run() {
    let workspace = Workspace::new();
    let info = workspace.run("info --model tiny --json --device auto").json();
    let devices = info["devices"].as_array().unwrap();
    assert!(devices.iter().take(3).map(|device| &device["name"]).eq(["cpu", "wgpu", "cuda:0"]));
    for device in devices {
        let ran =
            workspace.pipe(DEFINITION, &format!("tag --model tiny --device {}", device["name"].as_str().unwrap()));
        if device["available"] == true {
            assert!(ran.succeeds().starts_with("bipartite\t"));
        } else {
            ran.fails(device["detail"].as_str().unwrap());
        }
    }
}

#[cfg(all(target_os = "linux", feature = "cuda"))]
#[test]
fn without_vulkan_and_with_a_cuda_driver_but_no_toolkit_the_cpu_takes_over() {
    use crate::support::run;

    let workspace = Workspace::new();
    // The driver is only opened, so an empty library can stand for it.
    workspace.write("cuda.rs", "");
    let mut rustc = std::process::Command::new("rustc");
    run(rustc.args(["--crate-type", "cdylib", "cuda.rs"]).current_dir(workspace.path(""))).succeeds();
    let absent = ["CUDA_PATH", "VK_DRIVER_FILES", "VK_ICD_FILENAMES"].map(|name| (name, workspace.path("absent")));
    let environment = [&absent[..], &[("LD_LIBRARY_PATH", workspace.path(""))]].concat();

    let trained =
        run(workspace.command("train tiny.toml --max-steps 1 --out model --device auto").envs(environment.clone()));
    trained.tells("device: cpu, since cuda:0 is not available: the CUDA toolkit's");
    workspace.write("text.txt", DEFINITION);
    let tagged = run(workspace.command("tag text.txt --model tiny --device auto").envs(environment));
    assert!(tagged.succeeds().starts_with("bipartite\t"));
}

/// These need an adapter, for which a software one will do.
#[cfg(feature = "wgpu")]
mod wgpu {
    use serde_json::Value;

    use crate::support::Workspace;

    #[test]
    fn tagging_agrees_with_the_cpu() {
        let workspace = Workspace::new();
        for model in ["float", "tiny"] {
            workspace.write(
                "cpu.jsonl",
                workspace.run(&format!("tag definitions-dev.jsonl --model {model} --format jsonl")).succeeds(),
            );
            let scores = workspace.run(&format!("eval cpu.jsonl --model {model} --json --device wgpu")).json();
            assert!(scores["strict"]["gold"].as_u64().unwrap() > 200);
            assert!(scores["strict"]["f1"].as_f64().unwrap() >= 0.99, "{model}: {scores}");
        }
    }

    #[test]
    fn training_follows_the_cpus_loss() {
        let workspace = Workspace::new();
        // Each device draws its own dropout masks.
        workspace.recipe("exact.toml", "dropout = 0\nscore_every = 1\nmax_steps = 8");
        // One batch, so that the loss must fall.
        workspace
            .write("few.jsonl", Vec::from_iter(workspace.read("definitions-dev.jsonl").lines().take(12)).join("\n"));
        let [cpu, wgpu] = ["cpu", "wgpu"].map(|device| {
            let train = format!("train exact.toml --train few.jsonl --dev few.jsonl --out {device} --device {device}");
            workspace.run(&train).succeeds();
            let loss = |score: &Value| score["loss"].as_f64().unwrap();
            Vec::from_iter(
                workspace.json(&format!("{device}/training.json"))["scores"].as_array().unwrap().iter().map(loss),
            )
        });
        assert!(wgpu.len() == 8 && wgpu[7] < wgpu[0] / 2.0, "{wgpu:?}");
        assert!(cpu.iter().zip(&wgpu).all(|(cpu, wgpu)| (cpu - wgpu).abs() < 0.01 * cpu), "{cpu:?} {wgpu:?}");
    }
}
