"""A contract for import-linter: a package's private modules are imported from that package alone."""

from importlinter import Contract, ContractCheck, output

# Every `__init__.py` needs the loader of interfaces.
_SHARED = {"gawp._interfaces"}


class PrivateModules(Contract):
    def check(self, graph, verbose):
        def package_of(module):
            return module if graph.find_children(module) else module.rpartition(".")[0]

        trespasses = [
            f"{importer} imports {module}"
            for module in sorted(graph.modules - _SHARED)
            if module.startswith("gawp.") and module.rpartition(".")[2].startswith("_")
            for importer in sorted(graph.find_modules_that_directly_import(module))
            if package_of(importer) != module.rpartition(".")[0]
        ]
        return ContractCheck(kept=not trespasses, metadata={"trespasses": trespasses})

    def render_broken_contract(self, check):
        for trespass in check.metadata["trespasses"]:
            output.print_error(trespass, bold=False)
