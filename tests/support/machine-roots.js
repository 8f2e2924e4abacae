// Takes the machine's own root certificates out of the tests' environment. Each new browser would import them all, which
// doubles the cost of its start, and the tests of certificates name their own.

/** The variables that were taken out, for the programs that reach a registry. */
export const MACHINE_ROOTS = {};

for (const name of ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"]) {
  MACHINE_ROOTS[name] = process.env[name];
  delete process.env[name];
}
