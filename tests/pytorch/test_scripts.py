"""`gpufault emulate python SCRIPT`."""

import unittest
from pathlib import Path

from gpufault import emulate


class Scripts(unittest.TestCase):
    def test_training_gives_the_losses_of_the_cpu(self):
        script = Path(__file__).parent / "scripts/compare_with_cpu.py"
        process, findings = emulate(script.read_text())
        self.assertEqual(process.returncode, 0, process.stdout + process.stderr)
        self.assertIn("models agree", process.stdout)
        self.assertEqual(findings, [])

    def test_the_guilty_line_may_follow_a_call_of_the_users_own(self):
        _, (finding,) = emulate("""
            import torch
            def model(rows):
                return rows.relu()
            labels = torch.tensor([3]).cuda()
            loss = torch.nn.CrossEntropyLoss()(model(torch.ones(1, 3).cuda()), labels)
            print(loss.item())
        """)
        self.assertRegex(finding["places"][0], "^loss = ")
        self.assertEqual(finding["places"][1:], ["print(loss.item())"])

    def test_a_named_call_fails_at_its_line(self):
        script = """
            import torch
            x = torch.ones(4).cuda()
            try:
                torch.empty(1 << 24, device="cuda")
            except torch.OutOfMemoryError:
                print("caught")
            y = x + 1
            print(y.sum().item())
        """
        process, _ = emulate(script, "--inject", "cudaMalloc:2", "--inject", "cudaMalloc:3")
        self.assertEqual(process.stdout.split(), ["caught", "8.0"])
        _, (finding,) = emulate(script, "--inject", "fault:1")
        self.assertEqual(finding["places"], ["y = x + 1", "print(y.sum().item())"])

    def test_a_gap_is_refused_with_the_setting_that_avoids_it(self):
        for statement, way_out in [
            ("torch.backends.cudnn.enabled = True; torch.conv2d(x, x)", "cudnn.enabled = False"),
            ("x.half() @ x.half()", "autocast"),
            ("torch.backends.cuda.enable_mem_efficient_sdp(True); attend(x, x, x)", "MATH"),
            ("torch.fft.rfft(x)", "on the CPU"),
        ]:
            with self.subTest(statement):
                process, (finding,) = emulate(f"""
                    import torch
                    from torch.nn.functional import scaled_dot_product_attention as attend
                    x = torch.ones(2, 2, 8, 8).cuda()
                    {statement}
                    torch.cuda.synchronize()
                """)
                self.assertEqual(process.returncode, 127)
                self.assertIn("not emulated", finding["message"])
                self.assertIn(way_out, process.stderr)
                self.assertNotIn("Traceback", process.stderr)
