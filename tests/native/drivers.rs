//! GPUs and drivers that are not at hand, by way of the stand-ins in tests/drivers.

use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::{DEFINITION, Ran, Workspace, lines, run};

/// A workspace with a stand-in driver, and a corpus of which one batch has over 1,100 tokens.
fn workspace_with(driver: &str) -> Workspace {
    let workspace = Workspace::new();
    let source = Path::new("tests/drivers").join(driver).with_extension("rs");
    run(Command::new("rustc")
        .args(["--edition", "2024", "--crate-type", "cdylib"])
        .arg(source)
        .arg("--out-dir")
        .arg(workspace.path("")))
    .succeeds();
    let row = json!({"text": DEFINITION.repeat(5), "spans": [{"start": 18, "end": 27, "label": "TERM"}]});
    workspace.write("long.jsonl", lines(vec![row.clone(); 16]));
    workspace.write("one.jsonl", lines([row]));
    workspace
}

/// The first layer of a model whose products are of a real size.
fn train(workspace: &Workspace, flags: &str) -> Command {
    let mut command = workspace
        .command(&format!("train --layers 1 --train long.jsonl --dev one.jsonl --out model --overwrite {flags}"));
    command.arg("--base").arg(Path::new("models/light").canonicalize().unwrap());
    command
}

#[track_caller]
fn assert_stops_in_a_line(workspace: &Workspace, ran: &Ran, cause: &str) {
    ran.fails("To train without it, give --device cpu");
    let error = &ran.err[ran.err.find("error: ").unwrap()..];
    assert!(error.contains(cause) && error.lines().count() == 1 && !ran.err.contains("panicked"), "{}", ran.err);
    assert!(!workspace.path("model/manifest.json").exists());
}

#[cfg(feature = "wgpu")]
mod vulkan {
    use super::*;

    fn list(workspace: &Workspace, library: serde_json::Value) -> (&'static str, std::path::PathBuf) {
        let driver = json!({"file_format_version": "1.0.0", "ICD": {"library_path": library, "api_version": "1.3.0"}});
        workspace.write("driver.json", driver.to_string());
        ("VK_DRIVER_FILES", workspace.path("driver.json"))
    }

    fn train_on(workspace: &Workspace, subgroup: &str, bytes: &str, flags: &str) -> Ran {
        let driver = list(workspace, json!(workspace.path("libvulkan.so")));
        run(train(workspace, flags).envs([driver]).envs([("SUBGROUP_SIZE", subgroup), ("WORKGROUP_BYTES", bytes)]))
    }

    #[test]
    fn training_follows_the_cpu_where_subgroups_are_as_wide_as_apples_and_amds() {
        let workspace = workspace_with("vulkan");
        // From this width on, a product needs more workgroup memory than such a GPU has, unless it is tiled for that.
        workspace.write("exact.toml", "dropout = 0\nmax_steps = 2\nlr = 1e-3\nintermediate_size = 512");
        let losses = || workspace.json("model/training.json")["losses"].as_array().unwrap().clone();
        run(&mut train(&workspace, "exact.toml")).succeeds();
        let right = losses();
        for subgroup in ["32", "64"] {
            train_on(&workspace, subgroup, "16384", "exact.toml --device wgpu")
                .tells("in a trial step, the gradient is within");
            for (found, right) in losses().iter().zip(&right) {
                assert!((found.as_f64().unwrap() / right.as_f64().unwrap() - 1.0).abs() < 0.01, "{found} {right}");
            }
        }
    }

    #[test]
    fn a_kernel_that_does_not_fit_stops_the_run() {
        let workspace = workspace_with("vulkan");
        assert_stops_in_a_line(
            &workspace,
            &train_on(&workspace, "32", "4096", "--device wgpu"),
            "Too much shared memory",
        );
    }

    #[test]
    fn a_list_of_drivers_that_breaks_the_loader_leaves_the_cpu() {
        let workspace = Workspace::new();
        workspace.write("text.txt", DEFINITION);
        // Debian's loader crashes on a number, and waits for ever if it is told to load itself.
        for library in [json!(3), json!("libvulkan.so.1"), json!("absent.so")] {
            let tagged =
                run(workspace.command("tag text.txt --model tiny --device auto").envs([list(&workspace, library)]));
            assert!(tagged.succeeds().starts_with("bipartite\t"));
        }
    }
}

/// These need NVRTC 12.8, which `scripts/install.sh nvrtc` puts in .tools.
#[cfg(feature = "cuda")]
mod cuda {
    use super::*;

    fn claiming(workspace: &Workspace, mut command: Command, setting: (&str, &str)) -> Ran {
        let toolkit = Path::new(".tools/cuda").canonicalize().expect("run scripts/install.sh nvrtc");
        let libraries = std::env::join_paths([workspace.path(""), toolkit.join("lib")]).unwrap();
        run(command
            .env("CUDA_PATH", toolkit)
            .env("LD_LIBRARY_PATH", libraries)
            .envs([setting, ("VK_DRIVER_FILES", "absent")]))
    }

    fn info(workspace: &Workspace, setting: (&str, &str)) -> serde_json::Value {
        claiming(workspace, workspace.command("info --model tiny --json"), setting).json()["devices"][2].clone()
    }

    /// A kernel that failed to compile would end the run with another cause.
    #[test]
    fn the_kernels_compile_and_a_gpu_that_gets_the_trial_step_wrong_is_refused() {
        let workspace = workspace_with("cuda");
        for (capability, has_bf16) in [("75", false), ("86", true), ("90", true)] {
            let setting = ("CAPABILITY", capability);
            let mut command = train(&workspace, "--bf16 --device auto");
            // A new head has no score before training, so the trial step is the first thing to run.
            command.args(["--rename", "TERM=WORD"]);
            let ran = claiming(&workspace, command, setting);
            assert_stops_in_a_line(&workspace, &ran, "wrong in a trial step");
            assert_eq!(ran.err.contains("bf16 needs a CUDA device from Ampere on"), !has_bf16);
            assert_eq!(info(&workspace, setting)["bf16"], has_bf16);
        }
    }

    /// At a real size, so that each strategy of the tensor cores is compiled too.
    #[test]
    fn bench_compiles_every_variant_and_reports_a_gpu_that_is_wrong() {
        let workspace = workspace_with("cuda");
        let mut command = workspace.command("bench --device cuda --json --model");
        command.arg(Path::new("models/light").canonicalize().unwrap());
        let ran = claiming(&workspace, command, ("CAPABILITY", "90"));
        assert!(ran.err.ends_with("gives wrong results, as the report shows\n"), "{}", ran.err);
        let report: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
        let kernels = report["kernels"].as_array().unwrap();
        assert!(kernels.iter().step_by(2).map(|own| &own["variant"]).eq(["f32", "f16", "tensor cores"]));
        assert!(kernels.iter().all(|own| own["is_right"] == false));
        for check in [&report["tagging"]["check"], &report["training"][0]["check"], &report["training"][1]["check"]] {
            assert_eq!(check["passed"], false);
        }
    }

    #[test]
    fn running_out_of_memory_stops_the_run() {
        let workspace = workspace_with("cuda");
        assert_stops_in_a_line(
            &workspace,
            &claiming(&workspace, train(&workspace, "--device cuda"), ("MEMORY_MB", "1")),
            "can't allocate",
        );
    }

    #[test]
    fn a_driver_or_gpu_that_nvrtc_does_not_suit_is_passed_over() {
        let workspace = workspace_with("cuda");
        for (setting, cause) in [
            (("DRIVER_VERSION", "12040"), "the NVIDIA driver is for CUDA 12.4, and libnvrtc is 12.8"),
            (("CAPABILITY", "35"), "libnvrtc 12.8 can't compile for the Stand-in's compute capability 3.5"),
        ] {
            let trained = claiming(
                &workspace,
                workspace.command("train tiny.toml --max-steps 1 --out m --overwrite --device auto"),
                setting,
            );
            trained.tells(&format!("device: cpu, since cuda:0 is not available: {cause}"));
            let info = info(&workspace, setting);
            assert!(info["available"] == false && info["detail"].as_str().unwrap().contains(cause), "{info}");
        }
    }
}
