use std::io::Read;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use super::modes::Guard;

/// The test runs itself again in a pseudo-terminal, and panics there.
#[test]
fn a_panic_restores_the_terminal_before_its_message() {
    const IS_CHILD: &str = "PACMAN_PLUS_TEST_PANIC";
    if std::env::var_os(IS_CHILD).is_some() {
        let _guard = Guard::enter().unwrap();
        panic!("on purpose");
    }
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let modes = pty.master.get_termios().unwrap();
    let mut command = CommandBuilder::new(std::env::current_exe().unwrap());
    command.args(["--nocapture", "a_panic_restores_the_terminal"]);
    command.env(IS_CHILD, "1");
    let mut child = pty.slave.spawn_command(command).unwrap();
    drop(pty.slave);
    let mut output = String::new();
    pty.master.try_clone_reader().unwrap().read_to_string(&mut output).unwrap();

    assert!(!child.wait().unwrap().success());
    let steps = ["\x1b[?1049h", "\x1b[?1049l", "\x1b[?25h", "on purpose\r\n"];
    assert!(steps.map(|step| output.find(step).expect(step)).is_sorted(), "{output:?}");
    assert_eq!(pty.master.get_termios().unwrap(), modes);
}
