<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- Written by shardsim: 64 devices, 1 slice of 4x4x4 chips, wrapped, links of 100 GB/s.
     A host's speed is its dense bf16 peak, and a link has the rate that traffic gets.
     The link "hop" is free, and only steers the routing.
     Hosts inherit the properties of their zones. -->
<platform version="4.1">
<zone id="world" routing="Full">
  <prop id="name" value="TPU v5p"/>
  <prop id="flops_fp32" value="76.5 TFLOP/s"/>
  <prop id="flops_tf32" value="153 TFLOP/s"/>
  <prop id="flops_fp8" value="459 TFLOP/s"/>
  <prop id="memory" value="102005473280"/>
  <prop id="runtime_memory" value="268435456"/>
  <prop id="memory_bandwidth" value="2765000000000"/>
  <prop id="sustained_clock" value="0.915"/>
  <prop id="clock_spread" value="0.00555"/>
  <prop id="matmul_efficiency" value="0.82"/>
  <prop id="fp8_matmul_efficiency" value="0.82"/>
  <prop id="memory_efficiency" value="0.871"/>
  <prop id="permute_efficiency" value="0.0552"/>
  <prop id="flash1_efficiency" value="0.4"/>
  <prop id="flash2_efficiency" value="0.4"/>
  <prop id="vendor_attention_efficiency" value="0.429"/>
  <prop id="head_dim_multiple" value="128"/>
  <prop id="compute_units" value="2"/>
  <prop id="tile" value="128"/>
  <prop id="kernel_latency" value="1.76 us"/>
  <prop id="collective_latency" value="4 us"/>
  <prop id="collective_share" value="0.0781"/>
  <prop id="host_devices" value="4"/>
  <prop id="host_bandwidth" value="12 GB/s"/>
  <prop id="host_memory" value="448 GB"/>
  <prop id="host_optimizer_bandwidth" value="150 GB/s"/>
  <zone id="empty" routing="None"/>
  <link id="hop" bandwidth="1000EBps" latency="0s" sharing_policy="FATPIPE"/>
  <link id="ici_x0" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x1" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x2" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x3" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x4" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x5" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x6" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x7" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x8" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x9" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x10" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x11" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x12" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x13" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x14" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x15" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x16" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x17" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x18" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x19" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x20" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x21" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x22" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x23" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x24" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x25" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x26" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x27" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x28" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x29" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x30" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x31" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x32" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x33" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x34" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x35" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x36" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x37" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x38" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x39" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x40" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x41" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x42" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x43" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x44" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x45" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x46" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x47" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x48" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x49" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x50" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x51" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x52" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x53" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x54" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x55" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x56" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x57" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x58" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x59" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x60" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x61" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x62" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_x63" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y0" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y1" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y2" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y3" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y4" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y5" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y6" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y7" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y8" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y9" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y10" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y11" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y12" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y13" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y14" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y15" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y16" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y17" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y18" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y19" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y20" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y21" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y22" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y23" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y24" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y25" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y26" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y27" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y28" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y29" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y30" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y31" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y32" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y33" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y34" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y35" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y36" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y37" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y38" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y39" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y40" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y41" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y42" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y43" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y44" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y45" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y46" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y47" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y48" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y49" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y50" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y51" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y52" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y53" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y54" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y55" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y56" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y57" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y58" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y59" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y60" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y61" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y62" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_y63" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z0" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z1" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z2" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z3" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z4" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z5" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z6" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z7" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z8" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z9" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z10" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z11" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z12" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z13" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z14" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z15" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z16" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z17" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z18" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z19" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z20" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z21" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z22" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z23" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z24" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z25" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z26" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z27" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z28" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z29" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z30" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z31" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z32" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z33" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z34" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z35" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z36" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z37" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z38" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z39" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z40" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z41" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z42" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z43" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z44" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z45" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z46" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z47" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z48" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z49" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z50" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z51" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z52" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z53" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z54" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z55" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z56" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z57" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z58" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z59" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z60" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z61" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z62" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <link id="ici_z63" bandwidth="87GBps" latency="1us" sharing_policy="SPLITDUPLEX"/>
  <zone id="slice0" routing="DijkstraCache">
    <prop id="domain" value="0"/><prop id="ring_lengths" value="4,4,4"/>
    <host id="tpu0" speed="459Tf"><prop id="coordinates" value="0,0,0,0"/></host>
    <host id="tpu1" speed="459Tf"><prop id="coordinates" value="0,0,1,0"/></host>
    <host id="tpu2" speed="459Tf"><prop id="coordinates" value="0,0,2,0"/></host>
    <host id="tpu3" speed="459Tf"><prop id="coordinates" value="0,0,3,0"/></host>
    <host id="tpu4" speed="459Tf"><prop id="coordinates" value="0,1,0,0"/></host>
    <host id="tpu5" speed="459Tf"><prop id="coordinates" value="0,1,1,0"/></host>
    <host id="tpu6" speed="459Tf"><prop id="coordinates" value="0,1,2,0"/></host>
    <host id="tpu7" speed="459Tf"><prop id="coordinates" value="0,1,3,0"/></host>
    <host id="tpu8" speed="459Tf"><prop id="coordinates" value="0,2,0,0"/></host>
    <host id="tpu9" speed="459Tf"><prop id="coordinates" value="0,2,1,0"/></host>
    <host id="tpu10" speed="459Tf"><prop id="coordinates" value="0,2,2,0"/></host>
    <host id="tpu11" speed="459Tf"><prop id="coordinates" value="0,2,3,0"/></host>
    <host id="tpu12" speed="459Tf"><prop id="coordinates" value="0,3,0,0"/></host>
    <host id="tpu13" speed="459Tf"><prop id="coordinates" value="0,3,1,0"/></host>
    <host id="tpu14" speed="459Tf"><prop id="coordinates" value="0,3,2,0"/></host>
    <host id="tpu15" speed="459Tf"><prop id="coordinates" value="0,3,3,0"/></host>
    <host id="tpu16" speed="459Tf"><prop id="coordinates" value="1,0,0,0"/></host>
    <host id="tpu17" speed="459Tf"><prop id="coordinates" value="1,0,1,0"/></host>
    <host id="tpu18" speed="459Tf"><prop id="coordinates" value="1,0,2,0"/></host>
    <host id="tpu19" speed="459Tf"><prop id="coordinates" value="1,0,3,0"/></host>
    <host id="tpu20" speed="459Tf"><prop id="coordinates" value="1,1,0,0"/></host>
    <host id="tpu21" speed="459Tf"><prop id="coordinates" value="1,1,1,0"/></host>
    <host id="tpu22" speed="459Tf"><prop id="coordinates" value="1,1,2,0"/></host>
    <host id="tpu23" speed="459Tf"><prop id="coordinates" value="1,1,3,0"/></host>
    <host id="tpu24" speed="459Tf"><prop id="coordinates" value="1,2,0,0"/></host>
    <host id="tpu25" speed="459Tf"><prop id="coordinates" value="1,2,1,0"/></host>
    <host id="tpu26" speed="459Tf"><prop id="coordinates" value="1,2,2,0"/></host>
    <host id="tpu27" speed="459Tf"><prop id="coordinates" value="1,2,3,0"/></host>
    <host id="tpu28" speed="459Tf"><prop id="coordinates" value="1,3,0,0"/></host>
    <host id="tpu29" speed="459Tf"><prop id="coordinates" value="1,3,1,0"/></host>
    <host id="tpu30" speed="459Tf"><prop id="coordinates" value="1,3,2,0"/></host>
    <host id="tpu31" speed="459Tf"><prop id="coordinates" value="1,3,3,0"/></host>
    <host id="tpu32" speed="459Tf"><prop id="coordinates" value="2,0,0,0"/></host>
    <host id="tpu33" speed="459Tf"><prop id="coordinates" value="2,0,1,0"/></host>
    <host id="tpu34" speed="459Tf"><prop id="coordinates" value="2,0,2,0"/></host>
    <host id="tpu35" speed="459Tf"><prop id="coordinates" value="2,0,3,0"/></host>
    <host id="tpu36" speed="459Tf"><prop id="coordinates" value="2,1,0,0"/></host>
    <host id="tpu37" speed="459Tf"><prop id="coordinates" value="2,1,1,0"/></host>
    <host id="tpu38" speed="459Tf"><prop id="coordinates" value="2,1,2,0"/></host>
    <host id="tpu39" speed="459Tf"><prop id="coordinates" value="2,1,3,0"/></host>
    <host id="tpu40" speed="459Tf"><prop id="coordinates" value="2,2,0,0"/></host>
    <host id="tpu41" speed="459Tf"><prop id="coordinates" value="2,2,1,0"/></host>
    <host id="tpu42" speed="459Tf"><prop id="coordinates" value="2,2,2,0"/></host>
    <host id="tpu43" speed="459Tf"><prop id="coordinates" value="2,2,3,0"/></host>
    <host id="tpu44" speed="459Tf"><prop id="coordinates" value="2,3,0,0"/></host>
    <host id="tpu45" speed="459Tf"><prop id="coordinates" value="2,3,1,0"/></host>
    <host id="tpu46" speed="459Tf"><prop id="coordinates" value="2,3,2,0"/></host>
    <host id="tpu47" speed="459Tf"><prop id="coordinates" value="2,3,3,0"/></host>
    <host id="tpu48" speed="459Tf"><prop id="coordinates" value="3,0,0,0"/></host>
    <host id="tpu49" speed="459Tf"><prop id="coordinates" value="3,0,1,0"/></host>
    <host id="tpu50" speed="459Tf"><prop id="coordinates" value="3,0,2,0"/></host>
    <host id="tpu51" speed="459Tf"><prop id="coordinates" value="3,0,3,0"/></host>
    <host id="tpu52" speed="459Tf"><prop id="coordinates" value="3,1,0,0"/></host>
    <host id="tpu53" speed="459Tf"><prop id="coordinates" value="3,1,1,0"/></host>
    <host id="tpu54" speed="459Tf"><prop id="coordinates" value="3,1,2,0"/></host>
    <host id="tpu55" speed="459Tf"><prop id="coordinates" value="3,1,3,0"/></host>
    <host id="tpu56" speed="459Tf"><prop id="coordinates" value="3,2,0,0"/></host>
    <host id="tpu57" speed="459Tf"><prop id="coordinates" value="3,2,1,0"/></host>
    <host id="tpu58" speed="459Tf"><prop id="coordinates" value="3,2,2,0"/></host>
    <host id="tpu59" speed="459Tf"><prop id="coordinates" value="3,2,3,0"/></host>
    <host id="tpu60" speed="459Tf"><prop id="coordinates" value="3,3,0,0"/></host>
    <host id="tpu61" speed="459Tf"><prop id="coordinates" value="3,3,1,0"/></host>
    <host id="tpu62" speed="459Tf"><prop id="coordinates" value="3,3,2,0"/></host>
    <host id="tpu63" speed="459Tf"><prop id="coordinates" value="3,3,3,0"/></host>
    <router id="x0"/>
    <router id="y0"/>
    <router id="z0"/>
    <router id="x1"/>
    <router id="y1"/>
    <router id="z1"/>
    <router id="x2"/>
    <router id="y2"/>
    <router id="z2"/>
    <router id="x3"/>
    <router id="y3"/>
    <router id="z3"/>
    <router id="x4"/>
    <router id="y4"/>
    <router id="z4"/>
    <router id="x5"/>
    <router id="y5"/>
    <router id="z5"/>
    <router id="x6"/>
    <router id="y6"/>
    <router id="z6"/>
    <router id="x7"/>
    <router id="y7"/>
    <router id="z7"/>
    <router id="x8"/>
    <router id="y8"/>
    <router id="z8"/>
    <router id="x9"/>
    <router id="y9"/>
    <router id="z9"/>
    <router id="x10"/>
    <router id="y10"/>
    <router id="z10"/>
    <router id="x11"/>
    <router id="y11"/>
    <router id="z11"/>
    <router id="x12"/>
    <router id="y12"/>
    <router id="z12"/>
    <router id="x13"/>
    <router id="y13"/>
    <router id="z13"/>
    <router id="x14"/>
    <router id="y14"/>
    <router id="z14"/>
    <router id="x15"/>
    <router id="y15"/>
    <router id="z15"/>
    <router id="x16"/>
    <router id="y16"/>
    <router id="z16"/>
    <router id="x17"/>
    <router id="y17"/>
    <router id="z17"/>
    <router id="x18"/>
    <router id="y18"/>
    <router id="z18"/>
    <router id="x19"/>
    <router id="y19"/>
    <router id="z19"/>
    <router id="x20"/>
    <router id="y20"/>
    <router id="z20"/>
    <router id="x21"/>
    <router id="y21"/>
    <router id="z21"/>
    <router id="x22"/>
    <router id="y22"/>
    <router id="z22"/>
    <router id="x23"/>
    <router id="y23"/>
    <router id="z23"/>
    <router id="x24"/>
    <router id="y24"/>
    <router id="z24"/>
    <router id="x25"/>
    <router id="y25"/>
    <router id="z25"/>
    <router id="x26"/>
    <router id="y26"/>
    <router id="z26"/>
    <router id="x27"/>
    <router id="y27"/>
    <router id="z27"/>
    <router id="x28"/>
    <router id="y28"/>
    <router id="z28"/>
    <router id="x29"/>
    <router id="y29"/>
    <router id="z29"/>
    <router id="x30"/>
    <router id="y30"/>
    <router id="z30"/>
    <router id="x31"/>
    <router id="y31"/>
    <router id="z31"/>
    <router id="x32"/>
    <router id="y32"/>
    <router id="z32"/>
    <router id="x33"/>
    <router id="y33"/>
    <router id="z33"/>
    <router id="x34"/>
    <router id="y34"/>
    <router id="z34"/>
    <router id="x35"/>
    <router id="y35"/>
    <router id="z35"/>
    <router id="x36"/>
    <router id="y36"/>
    <router id="z36"/>
    <router id="x37"/>
    <router id="y37"/>
    <router id="z37"/>
    <router id="x38"/>
    <router id="y38"/>
    <router id="z38"/>
    <router id="x39"/>
    <router id="y39"/>
    <router id="z39"/>
    <router id="x40"/>
    <router id="y40"/>
    <router id="z40"/>
    <router id="x41"/>
    <router id="y41"/>
    <router id="z41"/>
    <router id="x42"/>
    <router id="y42"/>
    <router id="z42"/>
    <router id="x43"/>
    <router id="y43"/>
    <router id="z43"/>
    <router id="x44"/>
    <router id="y44"/>
    <router id="z44"/>
    <router id="x45"/>
    <router id="y45"/>
    <router id="z45"/>
    <router id="x46"/>
    <router id="y46"/>
    <router id="z46"/>
    <router id="x47"/>
    <router id="y47"/>
    <router id="z47"/>
    <router id="x48"/>
    <router id="y48"/>
    <router id="z48"/>
    <router id="x49"/>
    <router id="y49"/>
    <router id="z49"/>
    <router id="x50"/>
    <router id="y50"/>
    <router id="z50"/>
    <router id="x51"/>
    <router id="y51"/>
    <router id="z51"/>
    <router id="x52"/>
    <router id="y52"/>
    <router id="z52"/>
    <router id="x53"/>
    <router id="y53"/>
    <router id="z53"/>
    <router id="x54"/>
    <router id="y54"/>
    <router id="z54"/>
    <router id="x55"/>
    <router id="y55"/>
    <router id="z55"/>
    <router id="x56"/>
    <router id="y56"/>
    <router id="z56"/>
    <router id="x57"/>
    <router id="y57"/>
    <router id="z57"/>
    <router id="x58"/>
    <router id="y58"/>
    <router id="z58"/>
    <router id="x59"/>
    <router id="y59"/>
    <router id="z59"/>
    <router id="x60"/>
    <router id="y60"/>
    <router id="z60"/>
    <router id="x61"/>
    <router id="y61"/>
    <router id="z61"/>
    <router id="x62"/>
    <router id="y62"/>
    <router id="z62"/>
    <router id="x63"/>
    <router id="y63"/>
    <router id="z63"/>
    <route src="x0" dst="y0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x0" dst="x16"><link_ctn id="ici_x0" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y0" dst="z0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y0" dst="y4"><link_ctn id="ici_y0" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z0" dst="z1"><link_ctn id="ici_z0" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x1" dst="y1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x1" dst="x17"><link_ctn id="ici_x1" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y1" dst="z1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y1" dst="y5"><link_ctn id="ici_y1" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z1" dst="z2"><link_ctn id="ici_z1" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x2" dst="y2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x2" dst="x18"><link_ctn id="ici_x2" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y2" dst="z2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y2" dst="y6"><link_ctn id="ici_y2" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z2" dst="z3"><link_ctn id="ici_z2" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x3" dst="y3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x3" dst="x19"><link_ctn id="ici_x3" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y3" dst="z3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y3" dst="y7"><link_ctn id="ici_y3" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z3" dst="z0"><link_ctn id="ici_z3" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x4" dst="y4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x4" dst="x20"><link_ctn id="ici_x4" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y4" dst="z4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y4" dst="y8"><link_ctn id="ici_y4" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z4" dst="z5"><link_ctn id="ici_z4" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x5" dst="y5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x5" dst="x21"><link_ctn id="ici_x5" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y5" dst="z5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y5" dst="y9"><link_ctn id="ici_y5" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z5" dst="z6"><link_ctn id="ici_z5" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x6" dst="y6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x6" dst="x22"><link_ctn id="ici_x6" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y6" dst="z6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y6" dst="y10"><link_ctn id="ici_y6" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z6" dst="z7"><link_ctn id="ici_z6" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x7" dst="y7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x7" dst="x23"><link_ctn id="ici_x7" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y7" dst="z7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y7" dst="y11"><link_ctn id="ici_y7" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z7" dst="z4"><link_ctn id="ici_z7" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x8" dst="y8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x8" dst="x24"><link_ctn id="ici_x8" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y8" dst="z8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y8" dst="y12"><link_ctn id="ici_y8" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z8" dst="z9"><link_ctn id="ici_z8" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x9" dst="y9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x9" dst="x25"><link_ctn id="ici_x9" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y9" dst="z9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y9" dst="y13"><link_ctn id="ici_y9" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z9" dst="z10"><link_ctn id="ici_z9" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x10" dst="y10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x10" dst="x26"><link_ctn id="ici_x10" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y10" dst="z10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y10" dst="y14"><link_ctn id="ici_y10" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z10" dst="z11"><link_ctn id="ici_z10" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x11" dst="y11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x11" dst="x27"><link_ctn id="ici_x11" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y11" dst="z11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y11" dst="y15"><link_ctn id="ici_y11" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z11" dst="z8"><link_ctn id="ici_z11" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x12" dst="y12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x12" dst="x28"><link_ctn id="ici_x12" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y12" dst="z12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y12" dst="y0"><link_ctn id="ici_y12" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z12" dst="z13"><link_ctn id="ici_z12" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x13" dst="y13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x13" dst="x29"><link_ctn id="ici_x13" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y13" dst="z13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y13" dst="y1"><link_ctn id="ici_y13" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z13" dst="z14"><link_ctn id="ici_z13" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x14" dst="y14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x14" dst="x30"><link_ctn id="ici_x14" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y14" dst="z14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y14" dst="y2"><link_ctn id="ici_y14" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z14" dst="z15"><link_ctn id="ici_z14" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x15" dst="y15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x15" dst="x31"><link_ctn id="ici_x15" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y15" dst="z15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y15" dst="y3"><link_ctn id="ici_y15" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z15" dst="z12"><link_ctn id="ici_z15" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x16" dst="y16" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x16" dst="x32"><link_ctn id="ici_x16" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y16" dst="z16" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y16" dst="y20"><link_ctn id="ici_y16" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z16" dst="z17"><link_ctn id="ici_z16" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x17" dst="y17" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x17" dst="x33"><link_ctn id="ici_x17" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y17" dst="z17" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y17" dst="y21"><link_ctn id="ici_y17" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z17" dst="z18"><link_ctn id="ici_z17" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x18" dst="y18" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x18" dst="x34"><link_ctn id="ici_x18" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y18" dst="z18" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y18" dst="y22"><link_ctn id="ici_y18" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z18" dst="z19"><link_ctn id="ici_z18" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x19" dst="y19" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x19" dst="x35"><link_ctn id="ici_x19" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y19" dst="z19" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y19" dst="y23"><link_ctn id="ici_y19" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z19" dst="z16"><link_ctn id="ici_z19" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x20" dst="y20" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x20" dst="x36"><link_ctn id="ici_x20" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y20" dst="z20" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y20" dst="y24"><link_ctn id="ici_y20" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z20" dst="z21"><link_ctn id="ici_z20" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x21" dst="y21" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x21" dst="x37"><link_ctn id="ici_x21" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y21" dst="z21" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y21" dst="y25"><link_ctn id="ici_y21" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z21" dst="z22"><link_ctn id="ici_z21" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x22" dst="y22" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x22" dst="x38"><link_ctn id="ici_x22" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y22" dst="z22" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y22" dst="y26"><link_ctn id="ici_y22" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z22" dst="z23"><link_ctn id="ici_z22" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x23" dst="y23" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x23" dst="x39"><link_ctn id="ici_x23" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y23" dst="z23" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y23" dst="y27"><link_ctn id="ici_y23" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z23" dst="z20"><link_ctn id="ici_z23" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x24" dst="y24" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x24" dst="x40"><link_ctn id="ici_x24" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y24" dst="z24" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y24" dst="y28"><link_ctn id="ici_y24" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z24" dst="z25"><link_ctn id="ici_z24" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x25" dst="y25" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x25" dst="x41"><link_ctn id="ici_x25" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y25" dst="z25" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y25" dst="y29"><link_ctn id="ici_y25" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z25" dst="z26"><link_ctn id="ici_z25" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x26" dst="y26" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x26" dst="x42"><link_ctn id="ici_x26" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y26" dst="z26" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y26" dst="y30"><link_ctn id="ici_y26" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z26" dst="z27"><link_ctn id="ici_z26" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x27" dst="y27" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x27" dst="x43"><link_ctn id="ici_x27" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y27" dst="z27" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y27" dst="y31"><link_ctn id="ici_y27" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z27" dst="z24"><link_ctn id="ici_z27" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x28" dst="y28" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x28" dst="x44"><link_ctn id="ici_x28" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y28" dst="z28" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y28" dst="y16"><link_ctn id="ici_y28" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z28" dst="z29"><link_ctn id="ici_z28" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x29" dst="y29" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x29" dst="x45"><link_ctn id="ici_x29" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y29" dst="z29" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y29" dst="y17"><link_ctn id="ici_y29" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z29" dst="z30"><link_ctn id="ici_z29" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x30" dst="y30" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x30" dst="x46"><link_ctn id="ici_x30" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y30" dst="z30" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y30" dst="y18"><link_ctn id="ici_y30" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z30" dst="z31"><link_ctn id="ici_z30" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x31" dst="y31" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x31" dst="x47"><link_ctn id="ici_x31" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y31" dst="z31" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y31" dst="y19"><link_ctn id="ici_y31" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z31" dst="z28"><link_ctn id="ici_z31" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x32" dst="y32" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x32" dst="x48"><link_ctn id="ici_x32" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y32" dst="z32" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y32" dst="y36"><link_ctn id="ici_y32" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z32" dst="z33"><link_ctn id="ici_z32" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x33" dst="y33" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x33" dst="x49"><link_ctn id="ici_x33" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y33" dst="z33" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y33" dst="y37"><link_ctn id="ici_y33" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z33" dst="z34"><link_ctn id="ici_z33" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x34" dst="y34" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x34" dst="x50"><link_ctn id="ici_x34" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y34" dst="z34" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y34" dst="y38"><link_ctn id="ici_y34" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z34" dst="z35"><link_ctn id="ici_z34" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x35" dst="y35" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x35" dst="x51"><link_ctn id="ici_x35" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y35" dst="z35" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y35" dst="y39"><link_ctn id="ici_y35" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z35" dst="z32"><link_ctn id="ici_z35" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x36" dst="y36" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x36" dst="x52"><link_ctn id="ici_x36" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y36" dst="z36" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y36" dst="y40"><link_ctn id="ici_y36" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z36" dst="z37"><link_ctn id="ici_z36" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x37" dst="y37" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x37" dst="x53"><link_ctn id="ici_x37" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y37" dst="z37" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y37" dst="y41"><link_ctn id="ici_y37" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z37" dst="z38"><link_ctn id="ici_z37" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x38" dst="y38" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x38" dst="x54"><link_ctn id="ici_x38" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y38" dst="z38" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y38" dst="y42"><link_ctn id="ici_y38" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z38" dst="z39"><link_ctn id="ici_z38" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x39" dst="y39" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x39" dst="x55"><link_ctn id="ici_x39" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y39" dst="z39" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y39" dst="y43"><link_ctn id="ici_y39" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z39" dst="z36"><link_ctn id="ici_z39" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x40" dst="y40" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x40" dst="x56"><link_ctn id="ici_x40" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y40" dst="z40" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y40" dst="y44"><link_ctn id="ici_y40" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z40" dst="z41"><link_ctn id="ici_z40" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x41" dst="y41" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x41" dst="x57"><link_ctn id="ici_x41" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y41" dst="z41" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y41" dst="y45"><link_ctn id="ici_y41" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z41" dst="z42"><link_ctn id="ici_z41" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x42" dst="y42" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x42" dst="x58"><link_ctn id="ici_x42" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y42" dst="z42" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y42" dst="y46"><link_ctn id="ici_y42" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z42" dst="z43"><link_ctn id="ici_z42" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x43" dst="y43" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x43" dst="x59"><link_ctn id="ici_x43" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y43" dst="z43" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y43" dst="y47"><link_ctn id="ici_y43" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z43" dst="z40"><link_ctn id="ici_z43" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x44" dst="y44" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x44" dst="x60"><link_ctn id="ici_x44" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y44" dst="z44" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y44" dst="y32"><link_ctn id="ici_y44" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z44" dst="z45"><link_ctn id="ici_z44" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x45" dst="y45" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x45" dst="x61"><link_ctn id="ici_x45" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y45" dst="z45" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y45" dst="y33"><link_ctn id="ici_y45" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z45" dst="z46"><link_ctn id="ici_z45" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x46" dst="y46" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x46" dst="x62"><link_ctn id="ici_x46" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y46" dst="z46" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y46" dst="y34"><link_ctn id="ici_y46" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z46" dst="z47"><link_ctn id="ici_z46" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x47" dst="y47" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x47" dst="x63"><link_ctn id="ici_x47" direction="UP"/><link_ctn id="hop"/></route>
    <route src="y47" dst="z47" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y47" dst="y35"><link_ctn id="ici_y47" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z47" dst="z44"><link_ctn id="ici_z47" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x48" dst="y48" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x48" dst="x0"><link_ctn id="ici_x48" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y48" dst="z48" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y48" dst="y52"><link_ctn id="ici_y48" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z48" dst="z49"><link_ctn id="ici_z48" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x49" dst="y49" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x49" dst="x1"><link_ctn id="ici_x49" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y49" dst="z49" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y49" dst="y53"><link_ctn id="ici_y49" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z49" dst="z50"><link_ctn id="ici_z49" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x50" dst="y50" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x50" dst="x2"><link_ctn id="ici_x50" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y50" dst="z50" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y50" dst="y54"><link_ctn id="ici_y50" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z50" dst="z51"><link_ctn id="ici_z50" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x51" dst="y51" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x51" dst="x3"><link_ctn id="ici_x51" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y51" dst="z51" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y51" dst="y55"><link_ctn id="ici_y51" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z51" dst="z48"><link_ctn id="ici_z51" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x52" dst="y52" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x52" dst="x4"><link_ctn id="ici_x52" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y52" dst="z52" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y52" dst="y56"><link_ctn id="ici_y52" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z52" dst="z53"><link_ctn id="ici_z52" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x53" dst="y53" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x53" dst="x5"><link_ctn id="ici_x53" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y53" dst="z53" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y53" dst="y57"><link_ctn id="ici_y53" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z53" dst="z54"><link_ctn id="ici_z53" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x54" dst="y54" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x54" dst="x6"><link_ctn id="ici_x54" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y54" dst="z54" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y54" dst="y58"><link_ctn id="ici_y54" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z54" dst="z55"><link_ctn id="ici_z54" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x55" dst="y55" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x55" dst="x7"><link_ctn id="ici_x55" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y55" dst="z55" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y55" dst="y59"><link_ctn id="ici_y55" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z55" dst="z52"><link_ctn id="ici_z55" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x56" dst="y56" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x56" dst="x8"><link_ctn id="ici_x56" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y56" dst="z56" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y56" dst="y60"><link_ctn id="ici_y56" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z56" dst="z57"><link_ctn id="ici_z56" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x57" dst="y57" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x57" dst="x9"><link_ctn id="ici_x57" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y57" dst="z57" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y57" dst="y61"><link_ctn id="ici_y57" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z57" dst="z58"><link_ctn id="ici_z57" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x58" dst="y58" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x58" dst="x10"><link_ctn id="ici_x58" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y58" dst="z58" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y58" dst="y62"><link_ctn id="ici_y58" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z58" dst="z59"><link_ctn id="ici_z58" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x59" dst="y59" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x59" dst="x11"><link_ctn id="ici_x59" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y59" dst="z59" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y59" dst="y63"><link_ctn id="ici_y59" direction="UP"/><link_ctn id="hop"/></route>
    <route src="z59" dst="z56"><link_ctn id="ici_z59" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="x60" dst="y60" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x60" dst="x12"><link_ctn id="ici_x60" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y60" dst="z60" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y60" dst="y48"><link_ctn id="ici_y60" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z60" dst="z61"><link_ctn id="ici_z60" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x61" dst="y61" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x61" dst="x13"><link_ctn id="ici_x61" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y61" dst="z61" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y61" dst="y49"><link_ctn id="ici_y61" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z61" dst="z62"><link_ctn id="ici_z61" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x62" dst="y62" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x62" dst="x14"><link_ctn id="ici_x62" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y62" dst="z62" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y62" dst="y50"><link_ctn id="ici_y62" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z62" dst="z63"><link_ctn id="ici_z62" direction="UP"/><link_ctn id="hop"/></route>
    <route src="x63" dst="y63" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="x63" dst="x15"><link_ctn id="ici_x63" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="y63" dst="z63" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="y63" dst="y51"><link_ctn id="ici_y63" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="z63" dst="z60"><link_ctn id="ici_z63" direction="UP"/><link_ctn id="hop"/><link_ctn id="hop"/></route>
    <route src="tpu0" dst="x0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z0" dst="tpu0" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu1" dst="x1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z1" dst="tpu1" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu2" dst="x2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z2" dst="tpu2" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu3" dst="x3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z3" dst="tpu3" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu4" dst="x4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z4" dst="tpu4" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu5" dst="x5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z5" dst="tpu5" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu6" dst="x6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z6" dst="tpu6" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu7" dst="x7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z7" dst="tpu7" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu8" dst="x8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z8" dst="tpu8" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu9" dst="x9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z9" dst="tpu9" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu10" dst="x10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z10" dst="tpu10" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu11" dst="x11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z11" dst="tpu11" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu12" dst="x12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z12" dst="tpu12" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu13" dst="x13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z13" dst="tpu13" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu14" dst="x14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z14" dst="tpu14" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu15" dst="x15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z15" dst="tpu15" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu16" dst="x16" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z16" dst="tpu16" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu17" dst="x17" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z17" dst="tpu17" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu18" dst="x18" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z18" dst="tpu18" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu19" dst="x19" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z19" dst="tpu19" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu20" dst="x20" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z20" dst="tpu20" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu21" dst="x21" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z21" dst="tpu21" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu22" dst="x22" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z22" dst="tpu22" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu23" dst="x23" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z23" dst="tpu23" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu24" dst="x24" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z24" dst="tpu24" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu25" dst="x25" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z25" dst="tpu25" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu26" dst="x26" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z26" dst="tpu26" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu27" dst="x27" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z27" dst="tpu27" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu28" dst="x28" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z28" dst="tpu28" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu29" dst="x29" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z29" dst="tpu29" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu30" dst="x30" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z30" dst="tpu30" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu31" dst="x31" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z31" dst="tpu31" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu32" dst="x32" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z32" dst="tpu32" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu33" dst="x33" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z33" dst="tpu33" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu34" dst="x34" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z34" dst="tpu34" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu35" dst="x35" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z35" dst="tpu35" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu36" dst="x36" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z36" dst="tpu36" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu37" dst="x37" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z37" dst="tpu37" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu38" dst="x38" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z38" dst="tpu38" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu39" dst="x39" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z39" dst="tpu39" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu40" dst="x40" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z40" dst="tpu40" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu41" dst="x41" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z41" dst="tpu41" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu42" dst="x42" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z42" dst="tpu42" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu43" dst="x43" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z43" dst="tpu43" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu44" dst="x44" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z44" dst="tpu44" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu45" dst="x45" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z45" dst="tpu45" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu46" dst="x46" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z46" dst="tpu46" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu47" dst="x47" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z47" dst="tpu47" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu48" dst="x48" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z48" dst="tpu48" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu49" dst="x49" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z49" dst="tpu49" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu50" dst="x50" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z50" dst="tpu50" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu51" dst="x51" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z51" dst="tpu51" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu52" dst="x52" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z52" dst="tpu52" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu53" dst="x53" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z53" dst="tpu53" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu54" dst="x54" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z54" dst="tpu54" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu55" dst="x55" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z55" dst="tpu55" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu56" dst="x56" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z56" dst="tpu56" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu57" dst="x57" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z57" dst="tpu57" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu58" dst="x58" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z58" dst="tpu58" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu59" dst="x59" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z59" dst="tpu59" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu60" dst="x60" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z60" dst="tpu60" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu61" dst="x61" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z61" dst="tpu61" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu62" dst="x62" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z62" dst="tpu62" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="tpu63" dst="x63" symmetrical="NO"><link_ctn id="hop"/></route>
    <route src="z63" dst="tpu63" symmetrical="NO"><link_ctn id="hop"/></route>
  </zone>
</zone>
</platform>
