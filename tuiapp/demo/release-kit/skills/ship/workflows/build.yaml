name: build
start_node: run_build
nodes:
  run_build:
    type: action
    description: Build the packages
    on_success: check_size
    on_failure: ask_retry
  check_size:
    type: conditional
    description: Is every package under the size limit?
    on_true: write_checksums
    on_false: too_large
  ask_retry:
    type: user_prompt
    description: Build again, or stop?
    on_response:
      again: run_build
      stop: cancelled
  write_checksums:
    type: action
    description: Write a checksum beside each package
    on_success: built
endings:
  built: {type: success}
  too_large: {type: error}
  cancelled: {type: cancelled}
