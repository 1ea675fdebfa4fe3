import json


def test_selftest_on_the_cpu(cpu_report, expect_pass):
    expect_pass(cpu_report)


def test_selftest_names_its_image(cpu_report, spec, image):
    assert cpu_report["image"] == {"name": spec.name, "input_hash": image.labels["legacy-gpu.input-hash"]}


def test_selftest_fails_without_a_gpu_and_says_why(root):
    result = root.run("NVIDIA_VISIBLE_DEVICES=void CUDA_VISIBLE_DEVICES= selftest --json")
    assert result.rc == 3
    assert json.loads(result.stdout)["verdict"] == "fail"
    assert "--device cpu" in result.stderr
