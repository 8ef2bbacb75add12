# For .gitlab-ci.yml: a nightly in four shards, and merge requests. It needs warpwatch on the
# runners, a pipeline schedule, and WARPWATCH_TOKEN as a masked and protected variable.
.benchmark:
  tags: [h100] # one model, since the shards of two do not add up
  variables:
    WARPWATCH_URL: https://bench.example.org
    GIT_DEPTH: "0" # ancestry orders the nights, and leads a merge request to its base
  before_script:
    - cmake -B build -DCMAKE_BUILD_TYPE=Release && cmake --build build --parallel

measure:
  extends: .benchmark
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  parallel: 4
  script:
    - warpwatch run --measure-into runs --shard $((CI_NODE_INDEX - 1))/$CI_NODE_TOTAL build/*-bench -- -d 0
  artifacts:
    when: always
    paths: [runs]

judge:
  extends: .benchmark
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
      when: always
  needs: [measure]
  variables:
    WARPWATCH_OUTBOX: .warpwatch-outbox
  cache: # carries what the server did not take to a later night, also between containers
    key: warpwatch-outbox
    when: always
    paths: [.warpwatch-outbox]
  script:
    - warpwatch run --judge-from runs --junit junit.xml build/*-bench -- -d 0
  artifacts:
    when: always
    reports:
      junit: junit.xml

merge-request:
  extends: .benchmark
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - warpwatch run --no-store --junit junit.xml build/*-bench -- -d 0
  artifacts:
    when: always
    reports:
      junit: junit.xml
