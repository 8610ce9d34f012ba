//! `definienda bench`. What it times is only checked to be there.

use crate::support::Workspace;

#[test]
fn the_cpu_reports_its_kernels_and_has_nothing_to_be_compared_with() {
    let workspace = Workspace::new();
    workspace.run("quantize tiny --bits 4 --out packed").succeeds();
    let report = workspace.run("bench --model packed --json").json();
    assert!(report["passed"] == true && report["tagging"]["check"].is_null());
    assert!(
        report["kernels"].as_array().unwrap().iter().any(|own| own["variant"] == "portable" && own["is_right"] == true)
    );
    let losses = Vec::from_iter(report["training"][0]["losses"].as_array().unwrap().iter().map(|loss| loss.as_f64()));
    assert!(losses.len() == 10 && losses[9] < losses[0]);
    assert!(report["tagging"]["share_of_peak"].as_f64() > Some(0.0));
}

#[cfg(feature = "wgpu")]
#[test]
fn a_gpu_is_checked_against_the_cpu_and_its_choice_of_kernel_is_remembered() {
    let workspace = Workspace::new();
    workspace.run("quantize tiny --bits 4 --out packed").succeeds();
    let report = workspace.run("bench --model packed --device wgpu --json").json();
    for check in [&report, &report["tagging"]["check"], &report["training"][0]["check"]] {
        assert_eq!(check["passed"], true, "{report}");
    }

    let file = "cache/definienda/kernels.json";
    for variant in ["f32", "packed dot"] {
        workspace.edit_json(file, |choices| {
            choices.as_object_mut().unwrap().values_mut().for_each(|name| *name = variant.into())
        });
        assert!(
            workspace.run("bench --model packed --device wgpu").succeeds().contains(&format!("{variant} (in use)"))
        );
    }
    workspace.write(file, "damaged");
    workspace.run("tag --text x --model packed --device wgpu").succeeds();
    assert_eq!(workspace.json(file).as_object().unwrap().len(), 1);
}
