framework: torch
purpose: Object detection
signs: [ultralytics, yolo, yolov8, yolo11]
packages: [ultralytics]
command: [yolo, train, model=yolo11n.pt, data=coco8.yaml]
limits_below_cuda:
  "11":
    ultralytics<8.4: Later releases multiply bfloat16 in a long run, which needs CUDA 11.
trial: {offline: true}
